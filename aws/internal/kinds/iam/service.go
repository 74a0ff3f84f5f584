// Package iam holds the kinds of IAM.
package iam

import (
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:     "iam",
	CLI:     "iam",
	Calls:   api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{"AddRoleToInstanceProfile": {"iam:PassRole"}},
}, iam.NewFromConfig)
