// Package logs holds the kinds of CloudWatch Logs.
package logs

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:       "logs",
	CLI:       "logs",
	Camel:     true,
	PerAction: true,
	Calls:     api.Limit{Burst: 10, Refill: 10},
	Tighter:   map[string]api.Limit{"ListTagsForResource": {Burst: 10, Refill: 5}, "DescribeSubscriptionFilters": {Burst: 10, Refill: 5}},
	Implied: map[string][]string{
		"PutSubscriptionFilter": {"iam:PassRole"},
		// The policy's findings may be delivered to another log group, a bucket or a Firehose stream.
		"PutDataProtectionPolicy": {"logs:CreateLogDelivery", "logs:DescribeResourcePolicies", "logs:PutResourcePolicy",
			"firehose:TagDeliveryStream"},
	},
}, cloudwatchlogs.NewFromConfig)
