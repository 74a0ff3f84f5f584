// Package cloudformation holds the kinds of CloudFormation.
package cloudformation

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "cloudformation",
	CLI:     "cloudformation",
	Calls:   api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{"DescribeStacks": {"cloudformation:ListStacks"}},
	// CloudFormation returns an error, not an empty list, for an export that nothing imports.
	Worded: map[string]error{"not imported": graph.ErrGone},
}, cloudformation.NewFromConfig)
