// Package firewall holds the kinds of Network Firewall.
package firewall

import (
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "network-firewall", CLI: "network-firewall", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	Implied: map[string][]string{
		"UpdateLoggingConfiguration": {"logs:CreateLogDelivery", "logs:DeleteLogDelivery", "logs:GetLogDelivery", "logs:ListLogDeliveries",
			"logs:UpdateLogDelivery", "logs:DescribeResourcePolicies", "logs:PutResourcePolicy", "s3:GetBucketPolicy", "s3:PutBucketPolicy",
			"firehose:TagDeliveryStream"},
	},
	Classes: map[string]error{"InvalidOperationException": graph.ErrInUse},
}, networkfirewall.NewFromConfig)

var retag = kind.RetagByARN((*networkfirewall.Client).TagResource, (*networkfirewall.Client).UntagResource, "ResourceArn")
