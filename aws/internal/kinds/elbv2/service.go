// Package elbv2 holds the kinds of application, network and gateway load balancing.
package elbv2

import (
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "elasticloadbalancing",
	CLI:    "elbv2",
	Calls:  api.Limit{Burst: 40, Refill: 10},
	Writes: api.Limit{Burst: 20, Refill: 3},
	Implied: map[string][]string{
		"CreateLoadBalancer": {"ec2:DescribeAccountAttributes", "ec2:GetSecurityGroupsForVpc", "ec2:DescribeIpamPools"},
		"CreateListener":     {"cognito-idp:DescribeUserPoolClient"},
		"ModifyListener":     {"cognito-idp:DescribeUserPoolClient"},
		"CreateRule":         {"cognito-idp:DescribeUserPoolClient"},
	},
}, elasticloadbalancingv2.NewFromConfig)
