package cloudfront

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type function = types.FunctionSummary

var _ = kind.Register(kind.Spec[function]{
	Kind:  graph.Kind{Name: "cloudfront-function", Noun: "CloudFront function", Supports: true, Global: true},
	Known: kind.Known{ARNs: "cloudfront:function", Terraform: "aws_cloudfront_function", Stack: "AWS::CloudFront::Function"},
	// Every function has a DEVELOPMENT stage. Without the filter, a published function is listed a second time as LIVE.
	List: kind.ListBy((*cloudfront.Client).ListFunctions, &cloudfront.ListFunctionsInput{Stage: types.FunctionStageDevelopment},
		func(out *cloudfront.ListFunctionsOutput) []function { return val.Of(out.FunctionList).Items }),
	Tags: tags,
	Describe: func(d *kind.Draft, f function) {
		about := val.Of(f.FunctionMetadata)
		d.ID, d.Name, d.ARN, d.Created = val.Str(f.Name), val.Str(f.Name), val.Str(about.FunctionARN), val.Of(about.CreatedTime)
		d.State(val.Str(f.Status), "", "")
		d.Suspect(unused, "its code may be kept nowhere else")
	},
	Price:  kind.Free[function],
	Billed: kind.Billed(kind.Traffic("*Executions-CloudFrontFunctions")),
	Links:  kind.NoLinks[function](),
	Delete: kind.DoWithToken(etag,
		(*cloudfront.Client).DescribeFunction, func(f function) *cloudfront.DescribeFunctionInput {
			return &cloudfront.DescribeFunctionInput{Name: f.Name}
		},
		(*cloudfront.Client).DeleteFunction, func(f function) *cloudfront.DeleteFunctionInput {
			return &cloudfront.DeleteFunctionInput{Name: f.Name}
		}),
	Retag: retag,
})
