package aws

import (
	"context"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

// LookInside lists what a resource holds, such as a bucket's folders. Its kind must have the ability LooksInside.
func (s *Session) LookInside(ctx context.Context, r *graph.Resource) (graph.Contents, error) {
	k, a, err := s.locate(ctx, r.Key)
	if err != nil {
		return graph.Contents{}, err
	}
	return k.LookInside(kind.NewLook(ctx, a.Site(r.Region), nil), r)
}
