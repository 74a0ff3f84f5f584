// Package redshift holds the kinds of Redshift.
package redshift

import (
	"github.com/aws/aws-sdk-go-v2/service/redshift"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "redshift",
	CLI:   "redshift",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"RestoreFromClusterSnapshot": {"iam:PassRole"},
	},
}, redshift.NewFromConfig)
