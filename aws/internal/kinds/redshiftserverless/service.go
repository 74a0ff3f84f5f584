// Package redshiftserverless holds the kinds of Redshift Serverless.
package redshiftserverless

import (
	serverless "github.com/aws/aws-sdk-go-v2/service/redshiftserverless"
	"github.com/aws/aws-sdk-go-v2/service/redshiftserverless/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "redshift-serverless",
	CLI:     "redshift-serverless",
	Camel:   true,
	Calls:   api.Limit{Burst: 20, Refill: 10},
	Sparse:  true,
	Implied: map[string][]string{"DeleteNamespace": {"redshift-serverless:CreateSnapshot"}},
}, serverless.NewFromConfig)

var tags = kind.TagsFrom((*serverless.Client).ListTagsForResource, func(r *graph.Resource) *serverless.ListTagsForResourceInput {
	return val.When(r.Locked == "", serverless.ListTagsForResourceInput{ResourceArn: &r.ARN})
})

var retag = kind.RetagWith(
	(*serverless.Client).TagResource, func(r *graph.Resource, tags map[string]string) *serverless.TagResourceInput {
		list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &serverless.TagResourceInput{ResourceArn: &r.ARN, Tags: list}
	},
	(*serverless.Client).UntagResource, func(r *graph.Resource, keys []string) *serverless.UntagResourceInput {
		return &serverless.UntagResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})
