// Package apprunner holds the kinds of App Runner.
package apprunner

import (
	"github.com/aws/aws-sdk-go-v2/service/apprunner"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

var _ = api.Register(api.Service{
	IAM: "apprunner", CLI: "apprunner", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
}, apprunner.NewFromConfig)

var tags = kind.TagsByARN((*apprunner.Client).ListTagsForResource, "ResourceArn")

var retag = kind.RetagByARN((*apprunner.Client).TagResource, (*apprunner.Client).UntagResource, "ResourceArn")
