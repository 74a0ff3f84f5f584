// Package msk holds the kinds of MSK.
package msk

import (
	"github.com/aws/aws-sdk-go-v2/service/kafka"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "kafka",
	CLI:   "kafka",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"DeleteCluster": {"ec2:DescribeVpcAttribute"},
	},
}, kafka.NewFromConfig)
