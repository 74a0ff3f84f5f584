// Package codebuild holds the kinds of CodeBuild.
package codebuild

import (
	"github.com/aws/aws-sdk-go-v2/service/codebuild"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "codebuild",
	CLI:    "codebuild",
	Camel:  true,
	Calls:  api.Limit{Burst: 10, Refill: 10},
	Sparse: true,
}, codebuild.NewFromConfig)
