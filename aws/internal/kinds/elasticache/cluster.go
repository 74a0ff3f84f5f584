package elasticache

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type cluster struct {
	types.CacheCluster
	SubnetGroup types.CacheSubnetGroup
}

var listedClusters = kind.List[types.CacheCluster]((*elasticache.Client).DescribeCacheClusters,
	&elasticache.DescribeCacheClustersInput{MaxRecords: page, ShowCacheNodeInfo: new(true)})

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "cache-cluster", Noun: "cache cluster", Supports: true, Interfaces: true, Live: true, Indexed: true,
		Wait: 4 * time.Minute, Deadline: time.Hour, Snapshot: graph.SnapshotOffered, Reversal: graph.FromSnapshot, Differs: nodeDiffers},
	Known: kind.Known{ARNs: "elasticache:cluster", Terraform: "aws_elasticache_cluster", Stack: "AWS::ElastiCache::CacheCluster",
		Words: "elasticachecluster"},
	List: kind.Join(listedClusters, subnetGroups, func(all []types.CacheCluster, groups []subnetGroup) []cluster {
		named := val.Index(groups, func(g subnetGroup) *string { return g.CacheSubnetGroupName })
		return val.Map(all, func(c types.CacheCluster) cluster { return cluster{c, named[val.Str(c.CacheSubnetGroupName)]} })
	}),
	Tags: tags,
	// Its subnet group is a resource of its own, and has these links.
	Provenance: []string{"SubnetGroup"},
	Describe:   describeCluster,
	Price:      clusterPrice,
	Billed: kind.Billed(kind.Hours("NodeUsage:cache.*", "node"), kind.Uncounted("ExtendedSupport*"),
		kind.Uncounted("ElastiCache:BackupUsage")),
	Links: kind.All(
		kind.GoesWith(ref.CacheReplicationGroup, "ReplicationGroupId", time.Second, func(c cluster) []string {
			return val.Strs(c.ReplicationGroupId)
		}),
		kind.InNetwork("CacheSubnetGroupName", func(c cluster) kind.Network { return c.placement().Certain() }),
		datastore.SetUpBy(ref.CacheSubnetGroup, "CacheSubnetGroupName", "CacheSubnetGroupInUse", func(c cluster) []string {
			return val.Strs(c.CacheSubnetGroupName)
		}),
		datastore.SetUpBy(ref.CacheParameterGroup, "CacheParameterGroup", "InvalidCacheParameterGroupState", func(c cluster) []string {
			return val.Strs(val.Of(c.CacheParameterGroup).CacheParameterGroupName)
		}),
		kind.Uses(ref.SNSTopic, "NotificationConfiguration", "{a} notifies {b}", func(c cluster) []string {
			return val.Strs(val.Of(c.NotificationConfiguration).TopicArn)
		}),
		kind.Within(func(c cluster) []logging { return c.LogDeliveryConfigurations }, loggingLinks),
	),
	Makes:     kind.Makes(`^ElastiCache[ +]([a-z0-9-]+)$`, time.Second),
	Mentioned: true,
	Activity: func(r *graph.Resource, c cluster) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/ElastiCache", Dimensions: map[string]string{"CacheClusterId": r.ID}, Metrics: commands(r.ID)}
		if c.memcached() {
			gauge.Metrics = []kind.Metric{{Name: "CmdGet", Noun: "read"}, {Name: "CmdSet", Noun: "write"}}
		}
		if val.Str(c.ReplicationGroupId) != "" {
			gauge.Standby = "it is a node of a replication group, which is judged as a whole"
		}
		return gauge
	},
	Delete: kind.DoAll((*elasticache.Client).DeleteCacheCluster, func(c cluster, snapshot string) []elasticache.DeleteCacheClusterInput {
		final := val.When(snapshot != "", snapshot)
		return []elasticache.DeleteCacheClusterInput{{CacheClusterId: c.CacheClusterId, FinalSnapshotIdentifier: final}}
	}, nil),
	Restore: kind.Restore[cluster]{Calls: kind.Writes(
		kind.Make((*elasticache.Client).CreateCacheCluster, createCluster, nil),
		// A cluster cannot be tagged until it is available.
		kind.Await(datastore.UntilAvailable, (*elasticache.Client).DescribeCacheClusters,
			func(_ *kind.Job, c cluster) *elasticache.DescribeCacheClustersInput {
				return &elasticache.DescribeCacheClustersInput{CacheClusterId: c.CacheClusterId}
			},
			func(c *cluster, out *elasticache.DescribeCacheClustersOutput) (bool, error) {
				if len(out.CacheClusters) == 0 {
					return false, nil
				}
				c.CacheClusterCreateTime = out.CacheClusters[0].CacheClusterCreateTime
				return datastore.Available(out.CacheClusters[0].CacheClusterStatus)
			}))},
	Retag: retag,
	Watch: "elasticache describe-cache-clusters --cache-cluster-id {id} --query CacheClusters[?CacheClusterStatus!='deleted'].CacheClusterId",
})

func describeCluster(d *kind.Draft, c cluster) {
	d.ID, d.Name, d.ARN = val.Str(c.CacheClusterId), val.Str(c.CacheClusterId), val.Str(c.ARN)
	d.VPC, d.Created = val.Str(c.SubnetGroup.VpcId), val.Of(c.CacheClusterCreateTime)
	d.State(val.Str(c.CacheClusterStatus), "deleted", "deleting")
	d.Running = !d.Deleting
	d.Fact("class", val.Str(c.CacheNodeType))
	d.Fact("engine", val.Str(c.Engine))
	d.MayBeIn(c.placement().Possible())
	datastore.AnswersAt(d, hosts(c.ConfigurationEndpoint)...)
	for _, node := range c.CacheNodes {
		d.Alias(d.ID + "-" + val.Str(node.CacheNodeId)) // an interface may be named after its node
		datastore.AnswersAt(d, hosts(node.Endpoint)...)
	}
	if val.Of(c.AuthTokenEnabled) {
		d.ForGood = passwordLost
	}
	if c.memcached() {
		d.NoFinalSnapshot("Memcached keeps nothing on disk")
	} else if val.Str(c.ReplicationGroupId) == "" {
		d.Data = "its " + val.Str(c.Engine) + " keys"
	}
}

func (c cluster) memcached() bool { return val.Str(c.Engine) == "memcached" }

func (c cluster) placement() datastore.Placement {
	zones := val.Map(c.CacheNodes, func(n types.CacheNode) string { return val.Str(n.CustomerAvailabilityZone) })
	return datastore.Placement{
		Subnets: subnetsOf(c.SubnetGroup), Zones: append(zones, val.Str(c.PreferredAvailabilityZone)), Groups: groupsOf(c.CacheCluster),
	}
}

func groupsOf(c types.CacheCluster) []string {
	return val.Map(c.SecurityGroups, func(g types.SecurityGroupMembership) string { return val.Str(g.SecurityGroupId) })
}

func portOf(c types.CacheCluster) *int32 {
	if len(c.CacheNodes) == 0 {
		return nil
	}
	return val.Of(c.CacheNodes[0].Endpoint).Port
}

// createCluster skips a member of a replication group, which is restored with the group.
func createCluster(j *kind.Job, c cluster) *elasticache.CreateCacheClusterInput {
	zone := val.Str(c.PreferredAvailabilityZone)
	spread := zone == "Multiple"
	return val.When(val.Str(c.ReplicationGroupId) == "", elasticache.CreateCacheClusterInput{
		CacheClusterId: c.CacheClusterId, SnapshotName: val.When(j.Snapshot != "", j.Snapshot),
		Engine: c.Engine, EngineVersion: offeredVersion(c.Engine, c.EngineVersion),
		CacheNodeType: c.CacheNodeType, NumCacheNodes: c.NumCacheNodes,
		PreferredAvailabilityZone: val.When(zone != "" && !spread, zone), AZMode: val.Of(val.When(spread, types.AZModeCrossAz)),
		CacheSubnetGroupName: c.CacheSubnetGroupName, SecurityGroupIds: groupsOf(c.CacheCluster), Port: portOf(c.CacheCluster),
		NetworkType: c.NetworkType, IpDiscovery: c.IpDiscovery, TransitEncryptionEnabled: val.When(val.Of(c.TransitEncryptionEnabled), true),
		CacheParameterGroupName: val.Of(c.CacheParameterGroup).CacheParameterGroupName,
		NotificationTopicArn:    val.Of(c.NotificationConfiguration).TopicArn,
		AutoMinorVersionUpgrade: c.AutoMinorVersionUpgrade, PreferredMaintenanceWindow: c.PreferredMaintenanceWindow,
		SnapshotRetentionLimit: c.SnapshotRetentionLimit, SnapshotWindow: c.SnapshotWindow,
		LogDeliveryConfigurations: loggingRequests(c.LogDeliveryConfigurations), PreferredOutpostArn: c.PreferredOutpostArn,
	})
}

// extendedSince is the month from which AWS bills for extended support, by major version of Redis.
var extendedSince = map[string]string{"4": "2026-02", "5": "2026-02", "6": "2027-02"}

func clusterPrice(c cluster) kind.Cost {
	size := val.Str(c.CacheNodeType)
	nodes := datastore.Nodes("NodeUsage:"+datastore.OnBill(size), "elasticache", size, val.Of(c.NumCacheNodes))
	major, _, _ := strings.Cut(val.Str(c.EngineVersion), ".")
	rate := price.ExtendedSupport(extendedSince[major])
	if rate == 0 || val.Str(c.Engine) != "redis" {
		return nodes
	}
	const surcharge = 0.8 // of the nodes' price
	return nodes.Plus(kind.Lump("ExtendedSupport*:"+datastore.OnBill(size), nodes.USD*surcharge*rate, !nodes.Unknown))
}
