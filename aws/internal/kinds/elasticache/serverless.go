package elasticache

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Monthly prices of the minimum that AWS bills: 100 MB for Valkey, and 1 GB for the other engines.
const (
	priceLeastValkey = 0.1 * 0.084 * price.HoursAMonth
	priceLeastOther  = 0.125 * price.HoursAMonth
)

type serverlessCache = types.ServerlessCache

// A serverless cache's network interfaces belong to a VPC endpoint that ElastiCache creates and deletes.
var _ = kind.Register(kind.Spec[serverlessCache]{
	Kind: graph.Kind{Name: "serverless-cache", Noun: "serverless cache", Supports: true, Live: true, Indexed: true, Interfaces: true,
		Wait: 3 * time.Minute, Deadline: time.Hour, Snapshot: graph.SnapshotOffered, Reversal: graph.FromSnapshot,
		Differs: []string{"FullEngineVersion", "Migration"}},
	Known: kind.Known{ARNs: "elasticache:serverlesscache", Terraform: "aws_elasticache_serverless_cache",
		Stack: "AWS::ElastiCache::ServerlessCache", Words: "elasticacheserverlesscache"},
	List: kind.List[serverlessCache]((*elasticache.Client).DescribeServerlessCaches, &elasticache.DescribeServerlessCachesInput{}),
	Tags: tags,
	Describe: func(d *kind.Draft, c serverlessCache) {
		d.ID, d.Name, d.ARN = val.Str(c.ServerlessCacheName), val.Str(c.ServerlessCacheName), val.Str(c.ARN)
		d.Created, d.Data = val.Of(c.CreateTime), "its "+val.Str(c.Engine)+" keys"
		d.State(val.Str(c.Status), "deleted", "deleting")
		d.Running = !d.Deleting
		d.Fact("engine", val.Str(c.Engine))
		d.MayBeIn(kind.Network{Subnets: c.SubnetIds, Groups: c.SecurityGroupIds})
		datastore.AnswersAt(d, hosts(c.Endpoint, c.ReaderEndpoint)...)
	},
	Price: func(c serverlessCache) kind.Cost {
		if val.Str(c.Engine) == "valkey" {
			return kind.Lump("CachedData:Valkey", priceLeastValkey, true)
		}
		return kind.Lump("CachedData:"+val.Str(c.Engine), priceLeastOther, true)
	},
	Billed: kind.Billed(kind.Uncounted("CachedData:*"), kind.Traffic("ElastiCacheProcessingUnits:*")),
	Links: kind.All(
		kind.InNetwork("SubnetIds", func(c serverlessCache) kind.Network {
			return kind.Network{Subnets: c.SubnetIds, Groups: c.SecurityGroupIds}
		}),
		kind.LockedBy("KmsKeyId", func(c serverlessCache) *string { return c.KmsKeyId }),
	),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ serverlessCache) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/ElastiCache", Dimensions: map[string]string{"clusterId": r.ID},
			Metrics: []kind.Metric{{Name: "TotalCmdsCount", Noun: "command"}}}
	},
	Delete: kind.DoAll((*elasticache.Client).DeleteServerlessCache,
		func(c serverlessCache, snapshot string) []elasticache.DeleteServerlessCacheInput {
			final := val.When(snapshot != "", snapshot)
			return []elasticache.DeleteServerlessCacheInput{{ServerlessCacheName: c.ServerlessCacheName, FinalSnapshotName: final}}
		}, nil),
	Restore: kind.Restore[serverlessCache]{Calls: kind.Writes(
		kind.Make((*elasticache.Client).CreateServerlessCache, createServerless, nil),
		kind.Await(datastore.UntilAvailable, (*elasticache.Client).DescribeServerlessCaches,
			func(_ *kind.Job, c serverlessCache) *elasticache.DescribeServerlessCachesInput {
				return &elasticache.DescribeServerlessCachesInput{ServerlessCacheName: c.ServerlessCacheName}
			},
			func(c *serverlessCache, out *elasticache.DescribeServerlessCachesOutput) (bool, error) {
				if len(out.ServerlessCaches) == 0 {
					return false, nil
				}
				now := out.ServerlessCaches[0]
				c.CreateTime, c.Endpoint, c.ReaderEndpoint = now.CreateTime, now.Endpoint, now.ReaderEndpoint
				return datastore.Available(now.Status)
			}))},
	Retag: retag,
	Watch: "elasticache describe-serverless-caches --serverless-cache-name {id} --query ServerlessCaches[].ServerlessCacheName",
})

func createServerless(j *kind.Job, c serverlessCache) *elasticache.CreateServerlessCacheInput {
	site, _, _ := strings.Cut(val.Str(c.ARN), ":serverlesscache:")
	return &elasticache.CreateServerlessCacheInput{
		ServerlessCacheName: c.ServerlessCacheName, SnapshotArnsToRestore: []string{site + ":serverlesscachesnapshot:" + j.Snapshot},
		Engine: c.Engine, MajorEngineVersion: c.MajorEngineVersion, Description: c.Description, CacheUsageLimits: c.CacheUsageLimits,
		SubnetIds: c.SubnetIds, SecurityGroupIds: c.SecurityGroupIds, NetworkType: c.NetworkType, ConnectionType: c.ConnectionType,
		KmsKeyId: c.KmsKeyId, UserGroupId: c.UserGroupId, DailySnapshotTime: c.DailySnapshotTime,
		SnapshotRetentionLimit: c.SnapshotRetentionLimit,
	}
}
