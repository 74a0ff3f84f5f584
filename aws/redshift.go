package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/redshift/types"

	"unsnarl/graph"
)

var redshiftSubnetGroups = list[types.ClusterSubnetGroup]((*redshift.Client).DescribeClusterSubnetGroups, &redshift.DescribeClusterSubnetGroupsInput{MaxRecords: new(int32(100))})

func redshiftSubnets(g types.ClusterSubnetGroup) []zonedSubnet {
	return mapped(g.Subnets, func(s types.Subnet) zonedSubnet {
		return zonedSubnet{str(s.SubnetIdentifier), str(val(s.SubnetAvailabilityZone).Name)}
	})
}

type warehouse struct {
	types.Cluster
	Subnets []zonedSubnet
}

var _ = register(kind[warehouse]{
	Kind: graph.Kind{Name: "redshift-cluster", Noun: "Redshift cluster", Live: true, Indexed: true, Interfaces: true, Snapshot: graph.SnapshotDefault, Wait: 5 * time.Minute, Deadline: 2 * time.Hour,
		Touches: words("subnet security-group redshift-subnet-group iam-role kms-key")},
	List: join(list[types.Cluster]((*redshift.Client).DescribeClusters, &redshift.DescribeClustersInput{MaxRecords: new(int32(100))}), redshiftSubnetGroups,
		func(clusters []types.Cluster, groups []types.ClusterSubnetGroup) []warehouse {
			named := indexBy(groups, func(g types.ClusterSubnetGroup) *string { return g.ClusterSubnetGroupName })
			return mapped(clusters, func(c types.Cluster) warehouse {
				return warehouse{c, redshiftSubnets(named[str(c.ClusterSubnetGroupName)])}
			})
		}),
	Describe: func(d *draft, c warehouse) {
		d.is(c.ClusterIdentifier, "redshift", "cluster:")
		d.Name, d.VPC, d.Created, d.Data = d.ID, str(c.VpcId), val(c.ClusterCreateTime), "its tables, and its automated snapshots"
		d.state(str(c.ClusterStatus), "", "deleting final-snapshot")
		if str(c.ClusterStatus) == "paused" {
			d.note("Redshift takes no snapshot of a paused cluster: resume it first, or delete it without one")
		} else {
			d.Monthly = priceRedshiftNode[str(c.NodeType)] * hoursAMonth * float64(val(c.NumberOfNodes))
		}
		groups := mapped(c.VpcSecurityGroups, func(g types.VpcSecurityGroupMembership) string { return str(g.VpcSecurityGroupId) })
		d.inZones("ClusterSubnetGroupName", c.Subnets, []string{str(c.AvailabilityZone), str(val(c.MultiAZSecondary).AvailabilityZone)}, groups)
		d.setUpBy("redshift-subnet-group", "ClusterSubnetGroupName", "InvalidClusterSubnetGroupStateFault", c.ClusterSubnetGroupName)
		for _, role := range c.IamRoles {
			d.runsUnder("IamRoles", role.IamRoleArn)
		}
		d.lockedBy("KmsKeyId", c.KmsKeyId)
	},
	Delete: writes(doAll((*redshift.Client).DeleteCluster, func(c warehouse, snapshot string) []redshift.DeleteClusterInput {
		return []redshift.DeleteClusterInput{{ClusterIdentifier: c.ClusterIdentifier,
			SkipFinalClusterSnapshot: new(snapshot == ""), FinalClusterSnapshotIdentifier: when(snapshot != "", snapshot)}}
	}, nil)),
	Watch: "redshift describe-clusters --cluster-identifier {id} --query Clusters[].ClusterIdentifier",
})

var _ = register(kind[types.ClusterSubnetGroup]{
	Kind: subnetGroupKind("redshift-subnet-group", "Redshift subnet group"),
	List: redshiftSubnetGroups,
	Describe: func(d *draft, g types.ClusterSubnetGroup) {
		d.is(g.ClusterSubnetGroupName, "redshift", "subnetgroup:")
		d.subnetGroup(g.ClusterSubnetGroupName, g.VpcId, redshiftSubnets(g))
	},
	Delete: writes(do((*redshift.Client).DeleteClusterSubnetGroup, func(g types.ClusterSubnetGroup) *redshift.DeleteClusterSubnetGroupInput {
		return &redshift.DeleteClusterSubnetGroupInput{ClusterSubnetGroupName: g.ClusterSubnetGroupName}
	})),
})
