// Package beanstalk holds the kinds of Elastic Beanstalk.
package beanstalk

import (
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "elasticbeanstalk", CLI: "elasticbeanstalk", Sparse: true,
	Calls:   api.Limit{Burst: 10, Refill: 4},
	Classes: map[string]error{"InsufficientPrivilegesException": graph.ErrDenied},
	Worded:  map[string]error{"No Environment found": graph.ErrGone},
	// Beanstalk deletes an environment's stack with the caller's permissions.
	Implied: map[string][]string{
		"TerminateEnvironment":  {"cloudformation:DeleteStack", "cloudformation:DescribeStackEvents"},
		"UpdateTagsForResource": {"elasticbeanstalk:AddTags", "elasticbeanstalk:RemoveTags"},
	},
}, elasticbeanstalk.NewFromConfig)
