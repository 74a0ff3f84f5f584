package memorydb

import (
	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

type subnetGroup = types.SubnetGroup

var subnetGroups = kind.List[subnetGroup]((*memorydb.Client).DescribeSubnetGroups, &memorydb.DescribeSubnetGroupsInput{})

func subnetsOf(g subnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.Identifier), Zone: val.Str(val.Of(s.AvailabilityZone).Name)}
	})
}

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind:  datastore.SubnetGroupKind("memorydb-subnet-group", "MemoryDB subnet group"),
	Known: kind.Known{ARNs: "memorydb:subnetgroup", Terraform: "aws_memorydb_subnet_group", Stack: "AWS::MemoryDB::SubnetGroup"},
	List:  subnetGroups,
	Tags:  tags,
	Describe: func(d *kind.Draft, g subnetGroup) {
		d.ARN = val.Str(g.ARN)
		datastore.DescribeSubnetGroup(d, g.Name, g.VpcId)
	},
	Price: kind.Free[subnetGroup],
	Links: datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*memorydb.Client).DeleteSubnetGroup, func(g subnetGroup) *memorydb.DeleteSubnetGroupInput {
		return &memorydb.DeleteSubnetGroupInput{SubnetGroupName: g.Name}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*memorydb.Client).CreateSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *memorydb.CreateSubnetGroupInput {
			return &memorydb.CreateSubnetGroupInput{SubnetGroupName: g.Name, Description: g.Description, SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
	Retag: retag,
})
