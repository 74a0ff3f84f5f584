// Package acm holds the kinds of Certificate Manager.
package acm

import (
	"github.com/aws/aws-sdk-go-v2/service/acm"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "acm",
	CLI:   "acm",
	Calls: api.Limit{Burst: 10, Refill: 10},
}, acm.NewFromConfig)
