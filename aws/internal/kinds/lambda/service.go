package lambda

import (
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:   "lambda",
	CLI:   "lambda",
	Calls: api.Limit{Burst: 15, Refill: 15},
}, lambda.NewFromConfig)

var tags = kind.TagsFrom((*lambda.Client).ListTags, func(r *graph.Resource) *lambda.ListTagsInput {
	return val.When(r.ARN != "", lambda.ListTagsInput{Resource: &r.ARN})
})

var retag = kind.RetagByARN((*lambda.Client).TagResource, (*lambda.Client).UntagResource, "Resource")
