package aws

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/graph"
)

var rdsTags = tagsFrom((*rds.Client).ListTagsForResource, func(r *graph.Resource) *rds.ListTagsForResourceInput {
	return &rds.ListTagsForResourceInput{ResourceName: &r.ARN}
})

// settings describes a parameter or option group. AWS's own cannot be deleted, and are not listed.
func (d *draft) settings(name, arn *string) {
	d.ID, d.Name, d.ARN = str(name), str(name), str(arn)
	d.gone = strings.HasPrefix(d.ID, "default.") || strings.HasPrefix(d.ID, "default:")
	d.idle("nothing uses it")
}

var _ = register(kind[types.DBSubnetGroup]{
	Kind: subnetGroupKind("db-subnet-group", "database subnet group"),
	List: list[types.DBSubnetGroup]((*rds.Client).DescribeDBSubnetGroups, &rds.DescribeDBSubnetGroupsInput{MaxRecords: rdsPage}),
	Tags: rdsTags,
	Describe: func(d *draft, g types.DBSubnetGroup) {
		d.ARN = str(g.DBSubnetGroupArn)
		d.subnetGroup(g.DBSubnetGroupName, g.VpcId, dbSubnets(g))
	},
	Delete: writes(do((*rds.Client).DeleteDBSubnetGroup, func(g types.DBSubnetGroup) *rds.DeleteDBSubnetGroupInput {
		return &rds.DeleteDBSubnetGroupInput{DBSubnetGroupName: g.DBSubnetGroupName}
	})),
})

var _ = register(kind[types.DBParameterGroup]{
	Kind:     graph.Kind{Name: "db-parameter-group", Noun: "database parameter group", Indexed: true},
	List:     list[types.DBParameterGroup]((*rds.Client).DescribeDBParameterGroups, &rds.DescribeDBParameterGroupsInput{MaxRecords: rdsPage}),
	Tags:     rdsTags,
	Describe: func(d *draft, g types.DBParameterGroup) { d.settings(g.DBParameterGroupName, g.DBParameterGroupArn) },
	Delete: writes(do((*rds.Client).DeleteDBParameterGroup, func(g types.DBParameterGroup) *rds.DeleteDBParameterGroupInput {
		return &rds.DeleteDBParameterGroupInput{DBParameterGroupName: g.DBParameterGroupName}
	})),
})

var _ = register(kind[types.DBClusterParameterGroup]{
	Kind: graph.Kind{Name: "db-cluster-parameter-group", Noun: "cluster parameter group", Indexed: true},
	List: list[types.DBClusterParameterGroup]((*rds.Client).DescribeDBClusterParameterGroups, &rds.DescribeDBClusterParameterGroupsInput{MaxRecords: rdsPage}),
	Tags: rdsTags,
	Describe: func(d *draft, g types.DBClusterParameterGroup) {
		d.settings(g.DBClusterParameterGroupName, g.DBClusterParameterGroupArn)
	},
	Delete: writes(do((*rds.Client).DeleteDBClusterParameterGroup, func(g types.DBClusterParameterGroup) *rds.DeleteDBClusterParameterGroupInput {
		return &rds.DeleteDBClusterParameterGroupInput{DBClusterParameterGroupName: g.DBClusterParameterGroupName}
	})),
})

var _ = register(kind[types.OptionGroup]{
	Kind:     graph.Kind{Name: "db-option-group", Noun: "option group", Indexed: true},
	List:     list[types.OptionGroup]((*rds.Client).DescribeOptionGroups, &rds.DescribeOptionGroupsInput{MaxRecords: rdsPage}),
	Tags:     rdsTags,
	Describe: func(d *draft, g types.OptionGroup) { d.settings(g.OptionGroupName, g.OptionGroupArn) },
	Delete: writes(do((*rds.Client).DeleteOptionGroup, func(g types.OptionGroup) *rds.DeleteOptionGroupInput {
		return &rds.DeleteOptionGroupInput{OptionGroupName: g.OptionGroupName}
	})),
})
