package aws

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

// Apply makes one step's write.
func (s *Session) Apply(ctx context.Context, w graph.Write, progress func(string)) error {
	k, a, err := s.locate(ctx, w.Resource.Key)
	if err != nil {
		return err
	}
	job := &kind.Job{Ctx: ctx, Site: a.Site(w.Resource.Region), Resource: w.Resource, Say: progress,
		Snapshot: snapshotName(w, graph.TermsOf(ctx).SnapshotName)}
	err = k.Apply(job, w)
	var failure *api.Error
	if errors.Is(err, graph.ErrDenied) && errors.As(err, &failure) {
		err = fmt.Errorf("the IAM action %s is missing: %w", failure.Action, err)
	}
	return err
}

var notInSnapshotName = regexp.MustCompile(`[^a-z0-9]+`)

// snapshotName is the name in the plan. For a plan that has none it makes one that
// fits the strictest of the services' rules: letters, digits and single hyphens.
func snapshotName(w graph.Write, planned string) string {
	if !w.Snapshot || planned != "" {
		return planned
	}
	name := notInSnapshotName.ReplaceAllString(strings.ToLower(w.Resource.ID), "-")
	return "unsnarl-" + strings.Trim(name[:min(len(name), 36)], "-") + time.Now().UTC().Format("-20060102-150405")
}

// declares is what the write gate asks of the kinds.
func declares(name string, action graph.Action, called api.Operation) bool {
	k := kind.Named(name)
	return k != nil && slices.Contains(k.Calls(action), called)
}

func (s *Session) locate(ctx context.Context, key graph.Key) (*kind.Handler, *account, error) {
	a, err := s.account(ctx, key.Account)
	if err != nil {
		return nil, nil, err
	}
	k := kind.Named(key.Kind)
	if k == nil {
		return nil, nil, fmt.Errorf("this version has no kind %q", key.Kind)
	}
	return k, a, nil
}
