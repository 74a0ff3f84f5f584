package aws

import (
	"context"
	"errors"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Poll reads resources of one kind and region again, and returns the ones that still exist.
func (s *Session) Poll(ctx context.Context, resources []*graph.Resource, tags bool) ([]*graph.Resource, error) {
	if len(resources) > 0 && resources[0].Generic() {
		return s.pollGeneric(ctx, resources)
	}
	depth := kind.Bare
	if tags {
		depth = kind.Tagged
	}
	found, err := s.refresh(ctx, resources, depth, graph.ForLastLook)
	if errors.Is(found.DetailErr, graph.ErrExpired) {
		return nil, found.DetailErr
	}
	return found.Resources, err
}

func (s *Session) refresh(ctx context.Context, resources []*graph.Resource, depth kind.Depth, details graph.Details) (kind.Listing, error) {
	if len(resources) == 0 {
		return kind.Listing{}, nil
	}
	k, a, err := s.locate(ctx, resources[0].Key)
	if err != nil {
		return kind.Listing{}, err
	}
	look := kind.NewLook(ctx, a.Site(resources[0].Region), nil)
	look.Details = details
	return k.Refresh(look, resources, depth)
}

// Inspect reads the late details for a review. It sets Unread on a resource whose read fails.
func (s *Session) Inspect(ctx context.Context, late []*graph.Resource, details graph.Details) []*graph.Resource {
	batches := groupBy(late, func(r *graph.Resource) graph.Key {
		return graph.Key{Account: r.Account, Region: r.Region, Kind: r.Kind}
	})
	fresh, _ := api.Gather(batches, func(batch []*graph.Resource) ([]*graph.Resource, error) { // errors are marked on the resources
		found, err := s.refresh(ctx, batch, kind.Inspected, details)
		if err == nil {
			return found.Resources, nil
		}
		return val.Map(batch, func(r *graph.Resource) *graph.Resource {
			unread := *r
			unread.Unread = api.WithAction(err)
			return &unread
		}), nil
	})
	return fresh
}

// groupBy groups resources by key, and keeps their order.
func groupBy(resources []*graph.Resource, keyOf func(*graph.Resource) graph.Key) [][]*graph.Resource {
	var groups [][]*graph.Resource
	at := map[graph.Key]int{}
	for _, r := range resources {
		i, known := at[keyOf(r)]
		if !known {
			i = len(groups)
			at[keyOf(r)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}
