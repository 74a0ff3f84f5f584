// Package resolver holds the kinds of Route 53 Resolver.
package resolver

import (
	"github.com/aws/aws-sdk-go-v2/service/route53resolver"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "route53resolver",
	CLI:   "route53resolver",
	Calls: api.Limit{Burst: 10, Refill: 5},
	Implied: map[string][]string{
		"CreateResolverEndpoint": {"ec2:CreateNetworkInterface", "ec2:CreateNetworkInterfacePermission"},
		"DeleteResolverEndpoint": {"ec2:DeleteNetworkInterface"},
		"CreateResolverQueryLogConfig": {"logs:CreateLogDelivery", "logs:GetLogDelivery", "logs:UpdateLogDelivery", "logs:DeleteLogDelivery",
			"logs:ListLogDeliveries", "logs:DescribeResourcePolicies", "logs:PutResourcePolicy", "s3:GetBucketPolicy", "s3:PutBucketPolicy",
			"firehose:TagDeliveryStream"},
	},
}, route53resolver.NewFromConfig)
