package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/graph"
)

var cachePage = new(int32(100))

// cacheTags skips what is being deleted: ElastiCache refuses to read its tags.
var cacheTags = tagsFrom((*elasticache.Client).ListTagsForResource, func(r *graph.Resource) *elasticache.ListTagsForResourceInput {
	return when(r.ARN != "" && !r.Deleting, elasticache.ListTagsForResourceInput{ResourceName: &r.ARN})
})

var cacheSubnetGroups = list[types.CacheSubnetGroup]((*elasticache.Client).DescribeCacheSubnetGroups, &elasticache.DescribeCacheSubnetGroupsInput{MaxRecords: cachePage})

func cacheSubnets(g types.CacheSubnetGroup) []zonedSubnet {
	return mapped(g.Subnets, func(s types.Subnet) zonedSubnet {
		return zonedSubnet{str(s.SubnetIdentifier), str(val(s.SubnetAvailabilityZone).Name)}
	})
}

type cacheCluster struct {
	types.CacheCluster
	SubnetGroup types.CacheSubnetGroup
}

var _ = register(kind[cacheCluster]{
	Kind: graph.Kind{Name: "cache-cluster", Noun: "cache cluster", Live: true, Indexed: true, Interfaces: true, Snapshot: graph.SnapshotOffered, Wait: 4 * time.Minute, Deadline: time.Hour,
		Touches: words("subnet security-group cache-replication-group cache-subnet-group cache-parameter-group sns-topic")},
	Within: words("cache-replication-group"),
	List: join(
		list[types.CacheCluster]((*elasticache.Client).DescribeCacheClusters, &elasticache.DescribeCacheClustersInput{MaxRecords: cachePage, ShowCacheNodeInfo: new(true)}),
		cacheSubnetGroups,
		func(clusters []types.CacheCluster, groups []types.CacheSubnetGroup) []cacheCluster {
			named := indexBy(groups, func(g types.CacheSubnetGroup) *string { return g.CacheSubnetGroupName })
			return mapped(clusters, func(c types.CacheCluster) cacheCluster { return cacheCluster{c, named[str(c.CacheSubnetGroupName)]} })
		}),
	Tags: cacheTags,
	Describe: func(d *draft, c cacheCluster) {
		d.ID, d.Name, d.ARN, d.VPC, d.Created = str(c.CacheClusterId), str(c.CacheClusterId), str(c.ARN), str(c.SubnetGroup.VpcId), val(c.CacheClusterCreateTime)
		d.state(str(c.CacheClusterStatus), "deleted", "deleting")
		d.Monthly = priceCacheNode.monthly(str(c.CacheNodeType)) * float64(val(c.NumCacheNodes))
		switch {
		case str(c.ReplicationGroupId) != "":
			d.goesWith("cache-replication-group", time.Second, "ReplicationGroupId", str(c.ReplicationGroupId))
		case str(c.Engine) == "memcached":
			d.noSnapshot("Memcached keeps nothing on disk")
		default:
			d.Data = "its " + str(c.Engine) + " keys"
		}
		zones := []string{str(c.PreferredAvailabilityZone)}
		for _, node := range c.CacheNodes {
			zones = append(zones, str(node.CustomerAvailabilityZone))
			d.alias(d.ID + "-" + str(node.CacheNodeId)) // an interface may be named after its node
		}
		groups := mapped(c.SecurityGroups, func(g types.SecurityGroupMembership) string { return str(g.SecurityGroupId) })
		d.inZones("CacheSubnetGroupName", cacheSubnets(c.SubnetGroup), zones, groups)
		d.setUpBy("cache-subnet-group", "CacheSubnetGroupName", "CacheSubnetGroupInUse", c.CacheSubnetGroupName)
		d.setUpBy("cache-parameter-group", "CacheParameterGroup", "InvalidCacheParameterGroupState", val(c.CacheParameterGroup).CacheParameterGroupName)
		d.sendsTo("{a} notifies {b}", "NotificationConfiguration", str(val(c.NotificationConfiguration).TopicArn))
	},
	Delete: writes(doAll((*elasticache.Client).DeleteCacheCluster, func(c cacheCluster, snapshot string) []elasticache.DeleteCacheClusterInput {
		return []elasticache.DeleteCacheClusterInput{{CacheClusterId: c.CacheClusterId, FinalSnapshotIdentifier: when(snapshot != "", snapshot)}}
	}, nil)),
	Watch: "elasticache describe-cache-clusters --cache-cluster-id {id} --query CacheClusters[?CacheClusterStatus!='deleted'].CacheClusterId",
})

var _ = register(kind[types.ReplicationGroup]{
	Kind: graph.Kind{Name: "cache-replication-group", Noun: "replication group", Live: true, Indexed: true, Snapshot: graph.SnapshotOffered, Wait: 6 * time.Minute, Deadline: time.Hour,
		Touches: words("kms-key")},
	List: list[types.ReplicationGroup]((*elasticache.Client).DescribeReplicationGroups, &elasticache.DescribeReplicationGroupsInput{MaxRecords: cachePage}),
	Tags: cacheTags,
	Describe: func(d *draft, g types.ReplicationGroup) {
		d.ID, d.Name, d.ARN, d.Created = str(g.ReplicationGroupId), str(g.ReplicationGroupId), str(g.ARN), val(g.ReplicationGroupCreateTime)
		d.state(str(g.Status), "", "deleting")
		d.Data = "its keys, and its automatic backups"
		if global := str(val(g.GlobalReplicationGroupInfo).GlobalReplicationGroupId); global != "" {
			d.heldBy(global, "global datastore", "it is a member of global datastore "+global+"; remove it from there first")
		}
		d.lockedBy("KmsKeyId", g.KmsKeyId)
	},
	Delete: writes(doAll((*elasticache.Client).DeleteReplicationGroup, func(g types.ReplicationGroup, snapshot string) []elasticache.DeleteReplicationGroupInput {
		return []elasticache.DeleteReplicationGroupInput{{ReplicationGroupId: g.ReplicationGroupId, FinalSnapshotIdentifier: when(snapshot != "", snapshot)}}
	}, nil)),
	Watch: "elasticache describe-replication-groups --replication-group-id {id} --query ReplicationGroups[].ReplicationGroupId",
})

var _ = register(kind[types.CacheSubnetGroup]{
	Kind: subnetGroupKind("cache-subnet-group", "cache subnet group"),
	List: cacheSubnetGroups,
	Tags: cacheTags,
	Describe: func(d *draft, g types.CacheSubnetGroup) {
		d.ARN = str(g.ARN)
		d.subnetGroup(g.CacheSubnetGroupName, g.VpcId, cacheSubnets(g))
	},
	Delete: writes(do((*elasticache.Client).DeleteCacheSubnetGroup, func(g types.CacheSubnetGroup) *elasticache.DeleteCacheSubnetGroupInput {
		return &elasticache.DeleteCacheSubnetGroupInput{CacheSubnetGroupName: g.CacheSubnetGroupName}
	})),
})

var _ = register(kind[types.CacheParameterGroup]{
	Kind:     graph.Kind{Name: "cache-parameter-group", Noun: "cache parameter group", Indexed: true},
	List:     list[types.CacheParameterGroup]((*elasticache.Client).DescribeCacheParameterGroups, &elasticache.DescribeCacheParameterGroupsInput{MaxRecords: cachePage}),
	Tags:     cacheTags,
	Describe: func(d *draft, g types.CacheParameterGroup) { d.settings(g.CacheParameterGroupName, g.ARN) },
	Delete: writes(do((*elasticache.Client).DeleteCacheParameterGroup, func(g types.CacheParameterGroup) *elasticache.DeleteCacheParameterGroupInput {
		return &elasticache.DeleteCacheParameterGroupInput{CacheParameterGroupName: g.CacheParameterGroupName}
	})),
})
