// Package autoscaling holds the kinds of EC2 Auto Scaling.
package autoscaling

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "autoscaling",
	CLI:   "autoscaling",
	Calls: api.Limit{Burst: 40, Refill: 10},
	Implied: map[string][]string{
		// AWS checks that the caller could launch the group's instances too.
		"CreateAutoScalingGroup":    {"ec2:RunInstances", "ec2:CreateTags", "iam:PassRole"},
		"CreateLaunchConfiguration": {"iam:PassRole"},
	},
}, autoscaling.NewFromConfig)
