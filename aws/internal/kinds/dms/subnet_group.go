package dms

import (
	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/databasemigrationservice/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

type subnetGroup = types.ReplicationSubnetGroup

func subnetsOf(g subnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.SubnetIdentifier), Zone: val.Str(val.Of(s.SubnetAvailabilityZone).Name)}
	})
}

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind: datastore.SubnetGroupKind("dms-subnet-group", "replication subnet group"),
	Known: kind.Known{ARNs: "dms:subgrp", Terraform: "aws_dms_replication_subnet_group", Stack: "AWS::DMS::ReplicationSubnetGroup",
		Words: "dmsreplicationsubnetgroup"},
	List: kind.List[subnetGroup]((*dms.Client).DescribeReplicationSubnetGroups, &dms.DescribeReplicationSubnetGroupsInput{MaxRecords: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, g subnetGroup) {
		d.Is(g.ReplicationSubnetGroupIdentifier, "dms", "subgrp:")
		datastore.DescribeSubnetGroup(d, g.ReplicationSubnetGroupIdentifier, g.VpcId)
		d.Doubt("a serverless replication may be set up with it")
		if val.Of(g.IsReadOnly) {
			d.Locked = "a zero-ETL integration manages it"
		}
	},
	Price: kind.Free[subnetGroup],
	Links: datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*dms.Client).DeleteReplicationSubnetGroup, func(g subnetGroup) *dms.DeleteReplicationSubnetGroupInput {
		return &dms.DeleteReplicationSubnetGroupInput{ReplicationSubnetGroupIdentifier: g.ReplicationSubnetGroupIdentifier}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*dms.Client).CreateReplicationSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *dms.CreateReplicationSubnetGroupInput {
			return &dms.CreateReplicationSubnetGroupInput{ReplicationSubnetGroupIdentifier: g.ReplicationSubnetGroupIdentifier,
				ReplicationSubnetGroupDescription: new(val.Str(g.ReplicationSubnetGroupDescription)), SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
	Retag: retag,
})
