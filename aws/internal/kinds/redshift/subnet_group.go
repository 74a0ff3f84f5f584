package redshift

import (
	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/redshift/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

type subnetGroup = types.ClusterSubnetGroup

var subnetGroups = kind.List[subnetGroup]((*redshift.Client).DescribeClusterSubnetGroups,
	&redshift.DescribeClusterSubnetGroupsInput{MaxRecords: page})

func subnetsOf(g subnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.SubnetIdentifier), Zone: val.Str(val.Of(s.SubnetAvailabilityZone).Name)}
	})
}

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind: datastore.SubnetGroupKind("redshift-subnet-group", "Redshift subnet group"),
	Known: kind.Known{ARNs: "redshift:subnetgroup", Terraform: "aws_redshift_subnet_group", Stack: "AWS::Redshift::ClusterSubnetGroup",
		Words: "clustersubnetgroup"},
	List: subnetGroups,
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, g subnetGroup) {
		d.Is(g.ClusterSubnetGroupName, "redshift", "subnetgroup:")
		datastore.DescribeSubnetGroup(d, g.ClusterSubnetGroupName, g.VpcId)
	},
	Price: kind.Free[subnetGroup],
	Links: datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*redshift.Client).DeleteClusterSubnetGroup, func(g subnetGroup) *redshift.DeleteClusterSubnetGroupInput {
		return &redshift.DeleteClusterSubnetGroupInput{ClusterSubnetGroupName: g.ClusterSubnetGroupName}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*redshift.Client).CreateClusterSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *redshift.CreateClusterSubnetGroupInput {
			return &redshift.CreateClusterSubnetGroupInput{ClusterSubnetGroupName: g.ClusterSubnetGroupName,
				Description: new(val.Str(g.Description)), SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
	Retag: retag,
})
