package autoscaling

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type configuration = types.LaunchConfiguration

const names = "{a} names {b}"

var _ = kind.Register(kind.Spec[configuration]{
	Kind: graph.Kind{Name: "launch-configuration", Noun: "launch configuration", Supports: true, Plumbing: true},
	Known: kind.Known{ARNs: "autoscaling:launchConfiguration", Terraform: "aws_launch_configuration",
		Stack: "AWS::AutoScaling::LaunchConfiguration"},
	List: kind.List[configuration]((*autoscaling.Client).DescribeLaunchConfigurations,
		&autoscaling.DescribeLaunchConfigurationsInput{MaxRecords: page}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, c configuration) {
		d.ID, d.ARN, d.Name = val.Str(c.LaunchConfigurationName), val.Str(c.LaunchConfigurationARN), val.Str(c.LaunchConfigurationName)
		d.Created = val.Of(c.CreatedTime)
		d.Fact("type", val.Str(c.InstanceType))
		d.Orphan("no Auto Scaling group launches from it")
	},
	Price: kind.Free[configuration],
	Links: kind.All(
		kind.Uses(ref.Image, "ImageId", names, func(c configuration) []string { return val.Strs(c.ImageId) }),
		kind.Uses(ref.KeyPair, "KeyName", names, func(c configuration) []string { return val.Strs(c.KeyName) }),
		kind.Uses(ref.InstanceProfile, "IamInstanceProfile", names,
			func(c configuration) []string { return []string{ref.RoleName(val.Str(c.IamInstanceProfile))} }),
		kind.Uses(ref.SecurityGroup, "SecurityGroups", names,
			func(c configuration) []string { return val.Map(c.SecurityGroups, groupByIDOrName) }),
		kind.Uses(ref.Snapshot, "BlockDeviceMappings", names, func(c configuration) []string {
			return val.Map(c.BlockDeviceMappings, func(b types.BlockDeviceMapping) string { return val.Str(val.Of(b.Ebs).SnapshotId) })
		}),
	),
	Mentions: func(c configuration) []kind.Text { return kind.UserData(c.UserData) },
	Delete: kind.Do((*autoscaling.Client).DeleteLaunchConfiguration, func(c configuration) *autoscaling.DeleteLaunchConfigurationInput {
		return &autoscaling.DeleteLaunchConfigurationInput{LaunchConfigurationName: c.LaunchConfigurationName}
	}),
	Restore: kind.Restore[configuration]{Calls: kind.Do((*autoscaling.Client).CreateLaunchConfiguration,
		func(c configuration) *autoscaling.CreateLaunchConfigurationInput {
			return &autoscaling.CreateLaunchConfigurationInput{
				LaunchConfigurationName: c.LaunchConfigurationName, ImageId: c.ImageId, InstanceType: c.InstanceType,
				SecurityGroups: c.SecurityGroups, KeyName: ifSet(c.KeyName), KernelId: ifSet(c.KernelId), RamdiskId: ifSet(c.RamdiskId),
				IamInstanceProfile: ifSet(c.IamInstanceProfile), SpotPrice: ifSet(c.SpotPrice), PlacementTenancy: ifSet(c.PlacementTenancy),
				AssociatePublicIpAddress: c.AssociatePublicIpAddress, BlockDeviceMappings: c.BlockDeviceMappings, EbsOptimized: c.EbsOptimized,
				InstanceMonitoring: c.InstanceMonitoring, MetadataOptions: c.MetadataOptions,
			}
		})},
})

func groupByIDOrName(group string) string {
	if strings.HasPrefix(group, "sg-") {
		return group
	}
	return ref.GroupNamed(group)
}

// ifSet turns "" into nil. AWS returns "" for an unset field, but rejects it in a create call.
func ifSet(value *string) *string { return val.When(val.Str(value) != "", val.Str(value)) }
