package rds

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// parametersAtOnce is the most parameters that one call may change.
const parametersAtOnce = 20

// setting is a parameter as it is stored.
type setting struct{ Name, Value string }

func settingsIn(all []types.Parameter) []setting {
	set := val.Where(all, func(p types.Parameter) bool { return p.ParameterValue != nil })
	return val.Map(set, func(p types.Parameter) setting { return setting{val.Str(p.ParameterName), val.Str(p.ParameterValue)} })
}

// inBatches splits settings into calls. All use pending-reboot, which every parameter allows; a restored database has yet to start.
func inBatches(settings []setting) [][]types.Parameter {
	all := val.Map(settings, func(s setting) types.Parameter {
		return types.Parameter{ParameterName: &s.Name, ParameterValue: &s.Value, ApplyMethod: types.ApplyMethodPendingReboot}
	})
	return slices.Collect(slices.Chunk(all, parametersAtOnce))
}

type parameterGroup struct {
	types.DBParameterGroup
	Settings []setting // the parameters that differ from the family's defaults
}

var _ = kind.Register(kind.Spec[parameterGroup]{
	Kind:  datastore.SettingsKind("db-parameter-group", "database parameter group"),
	Known: kind.Known{ARNs: "rds:pg", Terraform: "aws_db_parameter_group", Stack: "AWS::RDS::DBParameterGroup AWS::Neptune::DBParameterGroup"},
	List:  kind.ListWrapped[parameterGroup]((*rds.Client).DescribeDBParameterGroups, &rds.DescribeDBParameterGroupsInput{MaxRecords: page}),
	Tags:  tags,
	Describe: func(d *kind.Draft, g parameterGroup) {
		datastore.DescribeSettings(d, g.DBParameterGroupName, g.DBParameterGroupArn)
		d.Fact("engine", val.Str(g.DBParameterGroupFamily))
	},
	Price: kind.Free[parameterGroup],
	Links: kind.NoLinks[parameterGroup](),
	Delete: kind.Do((*rds.Client).DeleteDBParameterGroup, func(g parameterGroup) *rds.DeleteDBParameterGroupInput {
		return &rds.DeleteDBParameterGroupInput{DBParameterGroupName: g.DBParameterGroupName}
	}),
	Restore: kind.Restore[parameterGroup]{
		Needs: kind.Get((*rds.Client).DescribeDBParameters,
			func(g parameterGroup) *rds.DescribeDBParametersInput {
				return &rds.DescribeDBParametersInput{DBParameterGroupName: g.DBParameterGroupName, Source: new("user")}
			},
			func(g *parameterGroup, out *rds.DescribeDBParametersOutput) {
				g.Settings = append(g.Settings, settingsIn(out.Parameters)...)
			}),
		Calls: kind.Writes(
			kind.Make((*rds.Client).CreateDBParameterGroup, func(_ *kind.Job, g parameterGroup) *rds.CreateDBParameterGroupInput {
				return &rds.CreateDBParameterGroupInput{DBParameterGroupName: g.DBParameterGroupName,
					DBParameterGroupFamily: g.DBParameterGroupFamily, Description: new(val.Str(g.Description))}
			}, nil),
			kind.DoEach((*rds.Client).ModifyDBParameterGroup, func(g parameterGroup) []rds.ModifyDBParameterGroupInput {
				return val.Map(inBatches(g.Settings), func(batch []types.Parameter) rds.ModifyDBParameterGroupInput {
					return rds.ModifyDBParameterGroupInput{DBParameterGroupName: g.DBParameterGroupName, Parameters: batch}
				})
			})),
	},
	Retag: retag,
})

type clusterParameters struct {
	types.DBClusterParameterGroup
	Settings []setting
}

var _ = kind.Register(kind.Spec[clusterParameters]{
	Kind: datastore.SettingsKind("db-cluster-parameter-group", "cluster parameter group"),
	Known: kind.Known{ARNs: "rds:cluster-pg", Terraform: "aws_rds_cluster_parameter_group", Words: "rdsclusterparametergroup",
		Stack: "AWS::RDS::DBClusterParameterGroup AWS::DocDB::DBClusterParameterGroup AWS::Neptune::DBClusterParameterGroup"},
	List: kind.ListWrapped[clusterParameters](
		(*rds.Client).DescribeDBClusterParameterGroups, &rds.DescribeDBClusterParameterGroupsInput{MaxRecords: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, g clusterParameters) {
		datastore.DescribeSettings(d, g.DBClusterParameterGroupName, g.DBClusterParameterGroupArn)
		d.Fact("engine", val.Str(g.DBParameterGroupFamily))
	},
	Price: kind.Free[clusterParameters],
	Links: kind.NoLinks[clusterParameters](),
	Delete: kind.Do((*rds.Client).DeleteDBClusterParameterGroup, func(g clusterParameters) *rds.DeleteDBClusterParameterGroupInput {
		return &rds.DeleteDBClusterParameterGroupInput{DBClusterParameterGroupName: g.DBClusterParameterGroupName}
	}),
	Restore: kind.Restore[clusterParameters]{
		Needs: kind.Get((*rds.Client).DescribeDBClusterParameters,
			func(g clusterParameters) *rds.DescribeDBClusterParametersInput {
				return &rds.DescribeDBClusterParametersInput{DBClusterParameterGroupName: g.DBClusterParameterGroupName, Source: new("user")}
			},
			func(g *clusterParameters, out *rds.DescribeDBClusterParametersOutput) {
				g.Settings = append(g.Settings, settingsIn(out.Parameters)...)
			}),
		Calls: kind.Writes(
			kind.Make((*rds.Client).CreateDBClusterParameterGroup, func(_ *kind.Job, g clusterParameters) *rds.CreateDBClusterParameterGroupInput {
				return &rds.CreateDBClusterParameterGroupInput{DBClusterParameterGroupName: g.DBClusterParameterGroupName,
					DBParameterGroupFamily: g.DBParameterGroupFamily, Description: new(val.Str(g.Description))}
			}, nil),
			kind.DoEach((*rds.Client).ModifyDBClusterParameterGroup, func(g clusterParameters) []rds.ModifyDBClusterParameterGroupInput {
				return val.Map(inBatches(g.Settings), func(batch []types.Parameter) rds.ModifyDBClusterParameterGroupInput {
					return rds.ModifyDBClusterParameterGroupInput{DBClusterParameterGroupName: g.DBClusterParameterGroupName, Parameters: batch}
				})
			})),
	},
	Retag: retag,
})
