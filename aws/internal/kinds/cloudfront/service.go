// Package cloudfront holds the kinds of CloudFront.
package cloudfront

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:    "cloudfront",
	CLI:    "cloudfront",
	Calls:  api.Limit{Burst: 20, Refill: 10},
	Writes: api.Limit{Burst: 5, Refill: 2},
	Home:   "us-east-1",
	Sparse: true,
	Classes: map[string]error{
		"DistributionNotDisabled":      graph.ErrInUse,
		"PreconditionFailed":           graph.ErrInUse, // the resource changed after its ETag was read
		"CannotDeleteEntityWhileInUse": graph.ErrInUse,
	},
}, cloudfront.NewFromConfig)

// etag is the version token that CloudFront requires with each update or delete.
var etag = kind.Token{Field: "ETag", Input: "IfMatch"}

// deleteByID reads a resource's ETag and deletes it, where both calls take only its id.
func deleteByID[T, GetIn, GetOut, In, Out any](
	get api.Method[cloudfront.Client, GetIn, GetOut, cloudfront.Options], remove api.Method[cloudfront.Client, In, Out, cloudfront.Options],
	id func(T) *string,
) kind.Write[T] {
	type withID struct{ Id *string }
	return kind.DoWithToken(etag,
		get, func(item T) *GetIn { return val.Recast[GetIn](withID{id(item)}) },
		remove, func(item T) *In { return val.Recast[In](withID{id(item)}) })
}

// unused is the orphan reason for resources that only a distribution can use. AWS refuses to delete them while in use.
const unused = "no distribution uses it"

var tags = kind.TagsByARN((*cloudfront.Client).ListTagsForResource, "Resource")

var retag = kind.RetagWith(
	(*cloudfront.Client).TagResource, func(r *graph.Resource, tags map[string]string) *cloudfront.TagResourceInput {
		items := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &cloudfront.TagResourceInput{Resource: &r.ARN, Tags: &types.Tags{Items: items}}
	},
	(*cloudfront.Client).UntagResource, func(r *graph.Resource, keys []string) *cloudfront.UntagResourceInput {
		return &cloudfront.UntagResourceInput{Resource: &r.ARN, TagKeys: &types.TagKeys{Items: keys}}
	})
