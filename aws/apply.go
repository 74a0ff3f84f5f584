package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/graph"
)

// Apply makes one step's write.
func (s *Session) Apply(ctx context.Context, w graph.Write, progress func(string)) error {
	k, a, err := s.locate(ctx, w.Resource.Key)
	if err != nil {
		return err
	}
	job := &kind.Job{Ctx: ctx, Site: a.Site(w.Resource.Region), Resource: w.Resource, Say: progress, Closed: w.Closed,
		Snapshot: w.Snapshot, Stopping: w.Stopping, Respell: w.Respell}
	if w.Resource.Generic() && w.Action == graph.Delete {
		err = cloudcontrol.Delete(job)
		s.answers.Forget() // or vetting would find it again
	} else {
		err = k.Apply(job, w)
	}
	var failure *api.Error
	switch {
	case !errors.Is(err, graph.ErrDenied) || !errors.As(err, &failure):
		return err
	case slices.Contains(UndoingActions, w.Action):
		return fmt.Errorf("the IAM action %s is missing, which unsnarl policy --undo grants: %w", failure.Action, err)
	}
	return fmt.Errorf("the IAM action %s is missing: %w", failure.Action, err)
}

// UndoingActions are the actions that undo, park, wake and the writing of tags use.
var UndoingActions = []graph.Action{graph.Restore, graph.Open, graph.Mend, graph.Park, graph.Wake, graph.Tag}

// Redescribe updates a resource from an earlier release's journal to what this release would have recorded.
func (s *Session) Redescribe(ctx context.Context, was *graph.Resource) *graph.Resource {
	k, a, err := s.locate(ctx, was.Key)
	if err != nil {
		return was // listing its kind reports the error
	}
	return k.Redescribe(a.Site(was.Region), was)
}

// declares answers the write gate: may this kind make this call for this action?
func declares(name string, action graph.Action, called api.Operation) bool {
	if name == graph.Unsupported {
		return action == graph.Delete && called == cloudcontrol.DeleteResource.Operation
	}
	k := kind.Named(name)
	return k != nil && k.Declares(action, called)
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
