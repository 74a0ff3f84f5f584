// Package ecr holds the kinds of ECR.
package ecr

import (
	"github.com/aws/aws-sdk-go-v2/service/ecr"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:   "ecr",
	CLI:   "ecr",
	Camel: true,
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"DeleteRepository": {"kms:RetireGrant"},
		"CreateRepository": {"kms:CreateGrant", "kms:DescribeKey", "kms:RetireGrant"},
	},
	// ECR returns only this message for a policy that names a role too new for ECR to know.
	Worded: map[string]error{"Invalid repository policy provided": graph.ErrUnready},
}, ecr.NewFromConfig)

// The reply's LastEvaluatedAt is a timestamp, not a paging token.
var _ = api.PagedBy(func(*ecr.GetLifecyclePolicyInput, *ecr.GetLifecyclePolicyOutput) bool { return false })
