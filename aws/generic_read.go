package aws

import (
	"context"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/mention"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

func siteOf(r *graph.Resource) graph.Key { return graph.Key{Account: r.Account, Region: r.Region} }

// readGeneric reads some subjects through Cloud Control, each at its own site; see cloudcontrol.Read.
func (s *Session) readGeneric(ctx context.Context, inv graph.Inventory, subjects []*graph.Resource) ([]cloudcontrol.Row, error) {
	inquiry := freshInquiry(inv)
	return api.Gather(groupBy(subjects, siteOf), func(here []*graph.Resource) ([]cloudcontrol.Row, error) {
		a, err := s.account(ctx, here[0].Account)
		if err != nil {
			return nil, err
		}
		return askAt(ctx, inquiry, a.Site(here[0].Region), func(a *kind.Asking) ([]cloudcontrol.Row, error) { return cloudcontrol.Read(a, here) })
	})
}

// madeGeneric carries out graph.Vetting.Generic. It returns the rows that it read, with their links to the whole inventory.
func (s *Session) madeGeneric(ctx context.Context, v graph.Vetting) []*graph.Resource {
	subjects := val.Where(v.Subjects, func(r *graph.Resource) bool { return r.Kind == graph.Unsupported || len(r.FailedOn) > 0 })
	if !v.Generic || len(subjects) == 0 {
		return nil
	}
	found, _ := s.readGeneric(ctx, v.Inventory, subjects) // a stray stays one, and the run reads a generic row again
	rows := cloudcontrol.Join(found, v.Inventory.Resources, true)
	fresh := val.Map(rows, func(row cloudcontrol.Row) *graph.Resource { return row.Resource })
	all := v.Inventory.With(fresh).Resources
	search := mention.NewSearch(all, all)
	for _, row := range rows {
		row.Links = append(row.Links, search.LinksOf(row.Resource, row.Texts())...)
	}
	return fresh
}

// lookAtGeneric adds to a narrow look its generic items, with their parents and children.
func (s *Session) lookAtGeneric(n *narrowLook, items []graph.Item) error {
	for _, item := range items {
		subject := &graph.Resource{Key: item.Key, ARN: item.ARN, Type: item.Type, Identifier: item.Identifier}
		n.settled.subjects = append(n.settled.subjects, subject)
		n.settled.Listed = append(n.settled.Listed, graph.Listing{Account: item.Account, Region: item.Region, Around: []string{item.Kind}})
	}
	var err error
	n.settled.generic, err = s.readGeneric(n.ctx, graph.Inventory{}, n.settled.subjects)
	return err
}

// pollGeneric is Poll for generic resources, which have no listing in common.
func (s *Session) pollGeneric(ctx context.Context, resources []*graph.Resource) ([]*graph.Resource, error) {
	a, err := s.account(ctx, resources[0].Account)
	if err != nil {
		return nil, err
	}
	return askAt(ctx, freshInquiry(graph.Inventory{}), a.Site(resources[0].Region), func(a *kind.Asking) ([]*graph.Resource, error) {
		return cloudcontrol.Poll(a, resources)
	})
}

// withChanges returns the resources of first, and those of later in place of their namesakes.
func withChanges(first, later []*graph.Resource) []*graph.Resource {
	if len(first) == 0 {
		return later
	}
	return graph.Inventory{Resources: slices.Clone(first)}.With(later).Resources
}
