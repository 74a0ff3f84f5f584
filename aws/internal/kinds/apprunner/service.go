// Package apprunner holds the kinds of App Runner.
package apprunner

import (
	"github.com/aws/aws-sdk-go-v2/service/apprunner"
	"github.com/aws/aws-sdk-go-v2/service/apprunner/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "apprunner", CLI: "apprunner", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
}, apprunner.NewFromConfig)

var tags = kind.TagsFrom((*apprunner.Client).ListTagsForResource, func(r *graph.Resource) *apprunner.ListTagsForResourceInput {
	return &apprunner.ListTagsForResourceInput{ResourceArn: &r.ARN}
})

var retag = kind.RetagWith(
	(*apprunner.Client).TagResource, func(r *graph.Resource, tags map[string]string) *apprunner.TagResourceInput {
		tag := func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }
		return &apprunner.TagResourceInput{ResourceArn: &r.ARN, Tags: kind.TagList(tags, tag)}
	},
	(*apprunner.Client).UntagResource, func(r *graph.Resource, keys []string) *apprunner.UntagResourceInput {
		return &apprunner.UntagResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})
