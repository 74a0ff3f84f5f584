// Package eks holds the kinds of EKS.
package eks

import (
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "eks",
	CLI:   "eks",
	Camel: true,
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"CreateFargateProfile": {"iam:PassRole"},
	},
}, eks.NewFromConfig)
