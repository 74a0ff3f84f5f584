// Package cloudtrail holds the kinds of CloudTrail.
package cloudtrail

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "cloudtrail",
	CLI:   "cloudtrail",
	Calls: api.Limit{Burst: 2, Refill: 2},
}, cloudtrail.NewFromConfig)
