package rds

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

type subnetGroup = types.DBSubnetGroup

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind: datastore.SubnetGroupKind("db-subnet-group", "database subnet group"),
	Known: kind.Known{ARNs: "rds:subgrp", Terraform: "aws_db_subnet_group aws_docdb_subnet_group aws_neptune_subnet_group",
		Stack: "AWS::RDS::DBSubnetGroup AWS::DocDB::DBSubnetGroup AWS::Neptune::DBSubnetGroup", Words: "rdssubnetgroup"},
	List: kind.List[subnetGroup]((*rds.Client).DescribeDBSubnetGroups, &rds.DescribeDBSubnetGroupsInput{MaxRecords: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, g subnetGroup) {
		d.ARN = val.Str(g.DBSubnetGroupArn)
		datastore.DescribeSubnetGroup(d, g.DBSubnetGroupName, g.VpcId)
	},
	Price: kind.Free[subnetGroup],
	Links: datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*rds.Client).DeleteDBSubnetGroup, func(g subnetGroup) *rds.DeleteDBSubnetGroupInput {
		return &rds.DeleteDBSubnetGroupInput{DBSubnetGroupName: g.DBSubnetGroupName}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*rds.Client).CreateDBSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *rds.CreateDBSubnetGroupInput {
			return &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: g.DBSubnetGroupName,
				DBSubnetGroupDescription: new(val.Str(g.DBSubnetGroupDescription)), SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
	Retag: retag,
})
