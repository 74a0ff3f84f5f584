// Package elasticache holds the kinds of ElastiCache.
package elasticache

import (
	"github.com/aws/aws-sdk-go-v2/service/elasticache"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "elasticache",
	CLI:   "elasticache",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"DeleteCacheCluster":     {"elasticache:CreateSnapshot"},
		"DeleteReplicationGroup": {"elasticache:CreateSnapshot"},
		"DeleteServerlessCache":  {"elasticache:CreateServerlessCacheSnapshot"},
	},
}, elasticache.NewFromConfig)
