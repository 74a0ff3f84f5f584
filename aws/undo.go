package aws

import (
	"context"
	"errors"
	"fmt"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

// Change restores, parks or wakes one resource. With Doubt it makes a Session a graph.Changer.
func (s *Session) Change(ctx context.Context, w graph.Write, c graph.Change, progress func(string)) (*graph.Resource, error) {
	k, a, err := s.locate(ctx, w.Resource.Key)
	if err != nil {
		return nil, err
	}
	job := &kind.Job{Ctx: ctx, Site: a.Site(w.Resource.Region), Resource: w.Resource, Say: progress, Snapshot: graph.TermsOf(ctx).SnapshotName}
	now, err := k.Change(job, w, c)
	var failure *api.Error
	if errors.Is(err, graph.ErrDenied) && errors.As(err, &failure) {
		err = fmt.Errorf("the IAM action %s is missing, which unsnarl policy --undo grants: %w", failure.Action, err)
	}
	return now, err
}

// Doubt says what a restore could lack if the journal was written without a restore in mind, and whether that rules it out.
func (s *Session) Doubt(was *graph.Resource) (lacks string, forGood bool) {
	k := kind.Named(was.Kind)
	if k == nil {
		return "this version has no such kind", true
	}
	return k.Doubt(was)
}
