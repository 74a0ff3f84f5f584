package dax

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dax"
	"github.com/aws/aws-sdk-go-v2/service/dax/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type cluster struct {
	types.Cluster
	Network subnetGroup
}

var listedClusters = kind.List[types.Cluster]((*dax.Client).DescribeClusters, &dax.DescribeClustersInput{})

// A cluster is no data: it writes through to DynamoDB, and keeps only copies.
var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "dax-cluster", Noun: "DAX cluster", Rare: true, Supports: true, Live: true, Indexed: true, Interfaces: true,
		Wait: 5 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{ARNs: "dax:cache", Terraform: "aws_dax_cluster", Stack: "AWS::DAX::Cluster"},
	List:  kind.NewSource(listClusters, listedClusters.Origin, subnetGroups.Origin),
	// DAX refuses to read the tags of a cluster that is being created or changed.
	Tags: kind.TagsFrom((*dax.Client).ListTags, func(r *graph.Resource) *dax.ListTagsInput {
		return val.When(!r.Deleting, dax.ListTagsInput{ResourceName: &r.ARN})
	}).OrIndexed(),
	Describe: func(d *kind.Draft, c cluster) {
		d.ID, d.Name, d.ARN, d.VPC = val.Str(c.ClusterName), val.Str(c.ClusterName), val.Str(c.ClusterArn), val.Str(c.Network.VpcId)
		d.State(val.Str(c.Status), "deleted", "deleting")
		d.Running = !d.Deleting
		d.Fact("class", val.Str(c.NodeType))
		d.Tally("nodes", int(val.Of(c.TotalNodes)))
		d.MayBeIn(c.placement().Possible())
		datastore.AnswersAt(d, val.Str(val.Of(c.ClusterDiscoveryEndpoint).Address))
	},
	Price: func(c cluster) kind.Cost {
		usd, known := price.Node("dax", val.Str(c.NodeType))
		return kind.ChargedIf("NodeUsage:"+val.Str(c.NodeType), float64(val.Of(c.TotalNodes)), usd, known)
	},
	Billed: kind.Billed(kind.Hours("NodeUsage:dax.*", "node")),
	Links: kind.All(
		kind.InNetwork("SubnetGroup", func(c cluster) kind.Network { return c.placement().Certain() }),
		datastore.SetUpBy(ref.DAXSubnetGroup, "SubnetGroup", "SubnetGroupInUseFault", func(c cluster) []string {
			return val.Strs(c.SubnetGroup)
		}),
		kind.RunsUnder("IamRoleArn", func(c cluster) []string { return val.Strs(c.IamRoleArn) }),
		kind.Uses(ref.SNSTopic, "NotificationConfiguration", "{a} notifies {b}", func(c cluster) []string {
			return val.Strs(val.Of(c.NotificationConfiguration).TopicArn)
		}),
	),
	Makes:     kind.MayMake(`^(?:Amazon )?DAX\b`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ cluster) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/DAX", Dimensions: map[string]string{"ClusterId": r.ID},
			Metrics: []kind.Metric{{Name: "TotalRequestCount", Noun: "request", SilentWhenIdle: true}}}
	},
	Delete: kind.Do((*dax.Client).DeleteCluster, func(c cluster) *dax.DeleteClusterInput {
		return &dax.DeleteClusterInput{ClusterName: c.ClusterName}
	}),
	Retag: kind.RetagByARN((*dax.Client).TagResource, (*dax.Client).UntagResource, "ResourceName"),
	Watch: "dax describe-clusters --cluster-names {id} --query Clusters[].ClusterName",
})

// listClusters reads the subnet groups only if the region has a cluster.
func listClusters(l *kind.Look) ([]cluster, error) {
	all, err := kind.Fetch(l, listedClusters)
	if len(all) == 0 {
		return nil, err
	}
	groups, groupErr := kind.Fetch(l, subnetGroups)
	named := val.Index(groups, func(g subnetGroup) *string { return g.SubnetGroupName })
	return val.Map(all, func(c types.Cluster) cluster { return cluster{c, named[val.Str(c.SubnetGroup)]} }), api.Worst(err, groupErr)
}

func (c cluster) placement() datastore.Placement {
	return datastore.Placement{
		Subnets: subnetsOf(c.Network),
		Zones:   val.Map(c.Nodes, func(n types.Node) string { return val.Str(n.AvailabilityZone) }),
		Groups:  val.Map(c.SecurityGroups, func(g types.SecurityGroupMembership) string { return val.Str(g.SecurityGroupIdentifier) }),
	}
}
