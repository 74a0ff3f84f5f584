// Package codedeploy holds the kinds of CodeDeploy.
package codedeploy

import (
	"github.com/aws/aws-sdk-go-v2/service/codedeploy"
	"github.com/aws/aws-sdk-go-v2/service/codedeploy/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:    "codedeploy",
	CLI:    "deploy",
	Camel:  true,
	Calls:  api.Limit{Burst: 10, Refill: 5},
	Sparse: true,
}, codedeploy.NewFromConfig)

var tags = kind.TagsFrom((*codedeploy.Client).ListTagsForResource, func(r *graph.Resource) *codedeploy.ListTagsForResourceInput {
	return &codedeploy.ListTagsForResourceInput{ResourceArn: &r.ARN}
})

var retag = kind.RetagWith(
	(*codedeploy.Client).TagResource, func(r *graph.Resource, tags map[string]string) *codedeploy.TagResourceInput {
		list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &codedeploy.TagResourceInput{ResourceArn: &r.ARN, Tags: list}
	},
	(*codedeploy.Client).UntagResource, func(r *graph.Resource, keys []string) *codedeploy.UntagResourceInput {
		return &codedeploy.UntagResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})
