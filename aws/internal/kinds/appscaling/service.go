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
	// AWS checks that the caller has the permissions that the scaling itself needs.
	Implied: map[string][]string{
		"RegisterScalableTarget": {"ecs:UpdateService", "dynamodb:UpdateTable", "cloudwatch:PutMetricAlarm", "cloudwatch:DeleteAlarms",
			"lambda:GetProvisionedConcurrencyConfig", "lambda:PutProvisionedConcurrencyConfig", "lambda:DeleteProvisionedConcurrencyConfig"},
	},
}, applicationautoscaling.NewFromConfig)
