// Package mq holds the kinds of Amazon MQ.
package mq

import (
	"github.com/aws/aws-sdk-go-v2/service/mq"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "mq",
	CLI:    "mq",
	Calls:  api.Limit{Burst: 100, Refill: 15},
	Sparse: true,
	Implied: map[string][]string{
		"DeleteBroker": {"ec2:DeleteNetworkInterface", "ec2:DeleteNetworkInterfacePermission", "ec2:DetachNetworkInterface",
			"ec2:DeleteVpcEndpoints"},
	},
}, mq.NewFromConfig)
