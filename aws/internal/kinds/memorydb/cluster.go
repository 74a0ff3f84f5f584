package memorydb

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type cluster struct {
	types.Cluster
	SubnetGroup subnetGroup
}

var listedClusters = kind.List[types.Cluster]((*memorydb.Client).DescribeClusters,
	&memorydb.DescribeClustersInput{ShowShardDetails: new(true)})

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "memorydb-cluster", Noun: "MemoryDB cluster", Supports: true, Live: true, Indexed: true, Wait: 10 * time.Minute,
		Deadline: 2 * time.Hour, Interfaces: true,
		Snapshot: graph.SnapshotDefault, Reversal: graph.FromSnapshot,
		Differs: []string{"EnginePatchVersion", "ParameterGroupStatus", "PendingUpdates", "Shards.Name", "Shards.Nodes"}},
	Known: kind.Known{ARNs: "memorydb:cluster", Terraform: "aws_memorydb_cluster", Stack: "AWS::MemoryDB::Cluster"},
	List: kind.Join(listedClusters, subnetGroups, func(all []types.Cluster, groups []subnetGroup) []cluster {
		named := val.Index(groups, func(g subnetGroup) *string { return g.Name })
		return val.Map(all, func(c types.Cluster) cluster { return cluster{c, named[val.Str(c.SubnetGroupName)]} })
	}),
	Tags: tags,
	Describe: func(d *kind.Draft, c cluster) {
		d.ID, d.Name, d.ARN, d.VPC = val.Str(c.Name), val.Str(c.Name), val.Str(c.ARN), val.Str(c.SubnetGroup.VpcId)
		d.State(val.Str(c.Status), "", "deleting")
		d.Running, d.Data = !d.Deleting, "its keys, and its automatic snapshots"
		d.Fact("class", val.Str(c.NodeType))
		d.Fact("engine", val.Str(c.Engine))
		d.WouldLack(val.Str(c.MultiRegionClusterName) != "", "its place in multi-region cluster "+val.Str(c.MultiRegionClusterName))
		d.MayBeIn(c.placement().Possible())
		datastore.AnswersAt(d, val.Str(val.Of(c.ClusterEndpoint).Address))
	},
	Price: func(c cluster) kind.Cost {
		size := val.Str(c.NodeType)
		return datastore.Nodes("NodeUsage:"+datastore.OnBill(size)+"*", "memorydb", size, max(int32(len(c.nodes())), val.Of(c.NumberOfShards)))
	},
	Billed: kind.Billed(kind.Hours("NodeUsage:db.*", "node"), kind.Traffic("DataWritten*")),
	Links: kind.All(
		kind.InNetwork("SubnetGroupName", func(c cluster) kind.Network { return c.placement().Certain() }),
		datastore.SetUpBy(ref.MemoryDBSubnetGroup, "SubnetGroupName", "SubnetGroupInUseFault", func(c cluster) []string {
			return val.Strs(c.SubnetGroupName)
		}),
		kind.LockedBy("KmsKeyId", func(c cluster) *string { return c.KmsKeyId }),
		kind.Uses(ref.SNSTopic, "SnsTopicArn", "{a} notifies {b}", func(c cluster) []string { return val.Strs(c.SnsTopicArn) }),
	),
	Makes:     kind.Makes(`^(?:Amazon )?MemoryDB`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, c cluster) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/MemoryDB", Dimensions: map[string]string{"ClusterName": r.ID},
			Metrics: []kind.Metric{{Name: "GetTypeCmds", Noun: "read"}, {Name: "SetTypeCmds", Noun: "write"}}}
		if c.MultiRegionClusterName != nil {
			gauge.Standby = "it replicates with another region"
		}
		return gauge
	},
	Delete: kind.DoAll((*memorydb.Client).DeleteCluster, func(c cluster, snapshot string) []memorydb.DeleteClusterInput {
		return []memorydb.DeleteClusterInput{{ClusterName: c.Name, MultiRegionClusterName: c.MultiRegionClusterName,
			FinalSnapshotName: val.When(snapshot != "", snapshot)}}
	}, nil),
	Restore: kind.Restore[cluster]{Calls: kind.Writes(
		kind.Make((*memorydb.Client).CreateCluster, createCluster, nil),
		// A cluster cannot be tagged until it is available.
		kind.Await(datastore.UntilAvailable, (*memorydb.Client).DescribeClusters,
			func(_ *kind.Job, c cluster) *memorydb.DescribeClustersInput {
				return &memorydb.DescribeClustersInput{ClusterName: c.Name}
			},
			func(_ *cluster, out *memorydb.DescribeClustersOutput) (bool, error) {
				if len(out.Clusters) == 0 {
					return false, nil
				}
				return datastore.Available(out.Clusters[0].Status)
			}))},
	Retag: retag,
	Watch: "memorydb describe-clusters --cluster-name {id} --query Clusters[].Name",
})

func (c cluster) nodes() []types.Node {
	return val.Flat(c.Shards, func(s types.Shard) []types.Node { return s.Nodes })
}

func (c cluster) placement() datastore.Placement {
	return datastore.Placement{
		Subnets: subnetsOf(c.SubnetGroup),
		Zones:   val.Map(c.nodes(), func(n types.Node) string { return val.Str(n.AvailabilityZone) }),
		Groups:  val.Map(c.SecurityGroups, func(g types.SecurityGroupMembership) string { return val.Str(g.SecurityGroupId) }),
	}
}

func createCluster(j *kind.Job, c cluster) *memorydb.CreateClusterInput {
	in := &memorydb.CreateClusterInput{
		ClusterName: c.Name, SnapshotName: &j.Snapshot, Description: c.Description, ACLName: c.ACLName, TLSEnabled: c.TLSEnabled,
		Engine: c.Engine, EngineVersion: c.EngineVersion, NodeType: c.NodeType, NumShards: c.NumberOfShards,
		DataTiering: new(c.DataTiering == types.DataTieringStatusTrue), ParameterGroupName: c.ParameterGroupName, KmsKeyId: c.KmsKeyId,
		SubnetGroupName: c.SubnetGroupName, SecurityGroupIds: c.placement().Groups,
		Port:        val.When(c.ClusterEndpoint != nil, val.Of(c.ClusterEndpoint).Port),
		NetworkType: c.NetworkType, IpDiscovery: c.IpDiscovery, SnsTopicArn: c.SnsTopicArn,
		AutoMinorVersionUpgrade: c.AutoMinorVersionUpgrade, MaintenanceWindow: c.MaintenanceWindow,
		SnapshotRetentionLimit: c.SnapshotRetentionLimit, SnapshotWindow: c.SnapshotWindow,
	}
	if len(c.Shards) > 0 {
		in.NumReplicasPerShard = new(int32(max(0, len(c.Shards[0].Nodes)-1)))
	}
	return in
}
