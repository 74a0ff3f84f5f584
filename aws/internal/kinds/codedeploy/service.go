// Package codedeploy holds the kinds of CodeDeploy.
package codedeploy

import (
	"github.com/aws/aws-sdk-go-v2/service/codedeploy"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

var _ = api.Register(api.Service{
	IAM:    "codedeploy",
	CLI:    "deploy",
	Camel:  true,
	Calls:  api.Limit{Burst: 10, Refill: 5},
	Sparse: true,
}, codedeploy.NewFromConfig)

var tags = kind.TagsByARN((*codedeploy.Client).ListTagsForResource, "ResourceArn")

var retag = kind.RetagByARN((*codedeploy.Client).TagResource, (*codedeploy.Client).UntagResource, "ResourceArn")
