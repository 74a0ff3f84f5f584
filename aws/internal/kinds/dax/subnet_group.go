package dax

import (
	"github.com/aws/aws-sdk-go-v2/service/dax"
	"github.com/aws/aws-sdk-go-v2/service/dax/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type subnetGroup = types.SubnetGroup

var subnetGroups = kind.List[subnetGroup]((*dax.Client).DescribeSubnetGroups, &dax.DescribeSubnetGroupsInput{})

func subnetsOf(g subnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.SubnetIdentifier), Zone: val.Str(s.SubnetAvailabilityZone)}
	})
}

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind:     graph.Kind{Name: "dax-subnet-group", Noun: "DAX subnet group", Rare: true, Plumbing: true, Supports: true},
	Known:    kind.Known{Terraform: "aws_dax_subnet_group", Stack: "AWS::DAX::SubnetGroup"},
	List:     subnetGroups,
	Tags:     kind.NoTags,
	Describe: func(d *kind.Draft, g subnetGroup) { datastore.DescribeSubnetGroup(d, g.SubnetGroupName, g.VpcId) },
	Price:    kind.Free[subnetGroup],
	Links:    datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*dax.Client).DeleteSubnetGroup, func(g subnetGroup) *dax.DeleteSubnetGroupInput {
		return &dax.DeleteSubnetGroupInput{SubnetGroupName: g.SubnetGroupName}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*dax.Client).CreateSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *dax.CreateSubnetGroupInput {
			return &dax.CreateSubnetGroupInput{SubnetGroupName: g.SubnetGroupName, Description: g.Description,
				SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
})
