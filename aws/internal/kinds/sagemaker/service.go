// Package sagemaker holds the kinds of SageMaker.
package sagemaker

import (
	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "sagemaker", CLI: "sagemaker", Sparse: true,
	Calls: api.Limit{Burst: 5, Refill: 4}, PerAction: true,
	Classes: map[string]error{"ResourceInUse": graph.ErrInUse},
	// SageMaker uses one error code for everything about endpoints, models and notebooks, so "not found" is recognised by its message.
	Worded: map[string]error{"Could not find": graph.ErrGone, "RecordNotFound": graph.ErrGone},
}, sagemaker.NewFromConfig)

var tags = kind.TagsFrom((*sagemaker.Client).ListTags, func(r *graph.Resource) *sagemaker.ListTagsInput {
	return &sagemaker.ListTagsInput{ResourceArn: &r.ARN}
})

var retag = kind.RetagWith(
	(*sagemaker.Client).AddTags, func(r *graph.Resource, tags map[string]string) *sagemaker.AddTagsInput {
		tag := func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }
		return &sagemaker.AddTagsInput{ResourceArn: &r.ARN, Tags: kind.TagList(tags, tag)}
	},
	(*sagemaker.Client).DeleteTags, func(r *graph.Resource, keys []string) *sagemaker.DeleteTagsInput {
		return &sagemaker.DeleteTagsInput{ResourceArn: &r.ARN, TagKeys: keys}
	})

// machines returns the price of count instances of one type.
func machines(instanceType string, count int32) kind.Cost {
	usd, known := price.Node("sagemaker", instanceType)
	return kind.Cost{USD: usd * float64(count), Unknown: !known}
}

func networkOf(c *types.VpcConfig) kind.Network {
	return kind.Network{Subnets: val.Of(c).Subnets, Groups: val.Of(c).SecurityGroupIds}
}
