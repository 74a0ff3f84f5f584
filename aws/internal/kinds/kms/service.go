// Package kms holds the kinds of KMS.
package kms

import (
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "kms",
	CLI:   "kms",
	Calls: api.Limit{Burst: 100, Refill: 50},
}, kms.NewFromConfig)
