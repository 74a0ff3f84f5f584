// Package redshiftserverless holds the kinds of Redshift Serverless.
package redshiftserverless

import (
	serverless "github.com/aws/aws-sdk-go-v2/service/redshiftserverless"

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

var retag = kind.RetagByARN((*serverless.Client).TagResource, (*serverless.Client).UntagResource, "ResourceArn")
