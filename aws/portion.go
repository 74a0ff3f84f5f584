package aws

import (
	"context"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// justRead is what a review's narrow look has read of bystanders. It is good for justReadFor, or for as long as that look took.
type justRead struct {
	review *kind.Subjects
	until  time.Time
}

const justReadFor = time.Minute

// LookBefore is the narrow look with which a run checks a portion of its plan.
func (s *Session) LookBefore(ctx context.Context, p graph.Portion) (graph.Inventory, error) {
	if p.Later {
		ctx = api.Yielding(ctx)
	}
	return s.look(ctx, p.Items, p.Details, func(about *kind.Subjects) {
		about.Planned = p.Planned
		if read := s.justRead.Swap(nil); read != nil && time.Now().Before(read.until) {
			about.Reuse(read.review, p.Items)
		}
	})
}

// IndexedTags asks the tagging API about the items of the kinds that it lists.
func (s *Session) IndexedTags(ctx context.Context, items []graph.Item) map[graph.Key]map[string]string {
	var indexed []*graph.Resource
	for _, item := range items {
		if k := kind.Named(item.Kind); k != nil && k.Info().Indexed && item.ARN != "" {
			indexed = append(indexed, &graph.Resource{Key: item.Key, ARN: item.ARN})
		}
	}
	sites := groupBy(indexed, func(r *graph.Resource) graph.Key { return graph.Key{Account: r.Account, Region: r.Region} })
	// A failure loses nothing that the last look at each resource will not find.
	_, _ = api.Gather(sites, func(here []*graph.Resource) ([]struct{}, error) {
		a, err := s.account(ctx, here[0].Account)
		if err != nil {
			return nil, err
		}
		look := kind.NewLook(api.Yielding(ctx), a.Site(here[0].Region), nil)
		byARN, err := kind.TagsOfARNs(look, val.Map(here, func(r *graph.Resource) string { return r.ARN }))
		for _, r := range here {
			r.Tags = byARN[r.ARN]
		}
		return nil, err
	})
	tags := map[graph.Key]map[string]string{}
	for _, r := range val.Where(indexed, func(r *graph.Resource) bool { return r.Tags != nil }) {
		tags[r.Key] = r.Tags
	}
	return tags
}
