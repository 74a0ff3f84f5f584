// Package elasticache holds the kinds of ElastiCache.
package elasticache

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"

	"unsnarl/aws/internal/api"
)

// ElastiCache sets up a cache's log delivery and uses its KMS key with the caller's permissions.
var (
	logActions = []string{"logs:CreateLogDelivery", "logs:GetLogDelivery", "logs:ListLogDeliveries", "logs:UpdateLogDelivery",
		"logs:PutResourcePolicy", "logs:DescribeResourcePolicies", "logs:DescribeLogGroups", "firehose:TagDeliveryStream"}
	keyActions = []string{"kms:CreateGrant", "kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKey"}
)

var _ = api.Register(api.Service{
	IAM:   "elasticache",
	CLI:   "elasticache",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"DeleteCacheCluster":     {"elasticache:CreateSnapshot"},
		"DeleteReplicationGroup": {"elasticache:CreateSnapshot"},
		"DeleteServerlessCache":  {"elasticache:CreateServerlessCacheSnapshot"},
		"CreateCacheCluster":     logActions,
		"CreateReplicationGroup": slices.Concat(logActions, keyActions),
		"CreateServerlessCache":  append([]string{"ec2:CreateVpcEndpoint", "ec2:CreateTags"}, keyActions...),
	},
}, elasticache.NewFromConfig)
