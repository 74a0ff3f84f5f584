package rds

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

type optionGroup = types.OptionGroup

var _ = kind.Register(kind.Spec[optionGroup]{
	Kind:       datastore.SettingsKind("db-option-group", "option group", "SourceAccountId", "SourceOptionGroup", "SourceRegion"),
	Known:      kind.Known{ARNs: "rds:og", Terraform: "aws_db_option_group", Stack: "AWS::RDS::OptionGroup", Words: "optiongroup"},
	List:       kind.List[optionGroup]((*rds.Client).DescribeOptionGroups, &rds.DescribeOptionGroupsInput{MaxRecords: page}),
	Tags:       tags,
	Secrets:    []string{"OptionSettings"},
	Provenance: []string{"SourceOptionGroup"},
	Describe: func(d *kind.Draft, g optionGroup) {
		datastore.DescribeSettings(d, g.OptionGroupName, g.OptionGroupArn)
		d.Fact("engine", val.Str(g.EngineName))
	},
	Price: kind.Free[optionGroup],
	Links: kind.Within(func(g optionGroup) []types.Option { return g.Options },
		kind.Uses(ref.SecurityGroup, "Options", "an option of {a} is reached through {b}", func(o types.Option) []string {
			return groupIDs(o.VpcSecurityGroupMemberships)
		}, kind.Weak), // a database that uses the option blocks the security group through its own interface
		kind.RunsUnder("OptionSettings", func(o types.Option) []string {
			roles := val.Where(o.OptionSettings, func(s types.OptionSetting) bool { return val.Str(s.Name) == "IAM_ROLE_ARN" })
			return val.Map(roles, func(s types.OptionSetting) string { return val.Str(s.Value) })
		})),
	Delete: kind.Do((*rds.Client).DeleteOptionGroup, func(g optionGroup) *rds.DeleteOptionGroupInput {
		return &rds.DeleteOptionGroupInput{OptionGroupName: g.OptionGroupName}
	}),
	Restore: kind.Restore[optionGroup]{Calls: kind.Writes(
		kind.Make((*rds.Client).CreateOptionGroup, func(_ *kind.Job, g optionGroup) *rds.CreateOptionGroupInput {
			return &rds.CreateOptionGroupInput{OptionGroupName: g.OptionGroupName, OptionGroupDescription: new(val.Str(g.OptionGroupDescription)),
				EngineName: g.EngineName, MajorEngineVersion: g.MajorEngineVersion}
		}, nil),
		kind.Do((*rds.Client).ModifyOptionGroup, func(g optionGroup) *rds.ModifyOptionGroupInput {
			options := val.Map(g.Options, func(o types.Option) types.OptionConfiguration {
				return types.OptionConfiguration{OptionName: o.OptionName, OptionVersion: o.OptionVersion, Port: o.Port,
					VpcSecurityGroupMemberships: groupIDs(o.VpcSecurityGroupMemberships)}
			})
			in := rds.ModifyOptionGroupInput{OptionGroupName: g.OptionGroupName, OptionsToInclude: options, ApplyImmediately: new(true)}
			return val.When(len(options) > 0, in)
		}))},
	Retag: retag,
})
