// Package appscaling holds the kinds of Application Auto Scaling.
package appscaling

import (
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "application-autoscaling",
	CLI:   "application-autoscaling",
	Calls: api.Limit{Burst: 40, Refill: 10},
}, applicationautoscaling.NewFromConfig)
