package aws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"unsnarl/graph"
)

var scalingPage = new(int32(100))

var scalingGroups = list[types.AutoScalingGroup]((*autoscaling.Client).DescribeAutoScalingGroups, &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: scalingPage})

var _ = register(kind[types.AutoScalingGroup]{
	Kind: graph.Kind{Name: "auto-scaling-group", Noun: "Auto Scaling group", Wait: 2 * time.Minute, Deadline: 40 * time.Minute,
		Touches: words("instance subnet launch-template launch-configuration image placement-group target-group classic-load-balancer iam-role")},
	Within: words("eks-node-group"),
	List:   scalingGroups,
	Find: ask((*autoscaling.Client).DescribeAutoScalingGroups,
		func(g types.AutoScalingGroup) *autoscaling.DescribeAutoScalingGroupsInput {
			return &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{str(g.AutoScalingGroupName)}}
		},
		func(_ types.AutoScalingGroup, out *autoscaling.DescribeAutoScalingGroupsOutput) []types.AutoScalingGroup {
			return out.AutoScalingGroups
		}),
	Describe: func(d *draft, g types.AutoScalingGroup) {
		d.ID, d.ARN, d.Name, d.Created = str(g.AutoScalingGroupName), str(g.AutoScalingGroupARN), str(g.AutoScalingGroupName), val(g.CreatedTime)
		d.Deleting = strings.HasPrefix(strings.ToLower(str(g.Status)), "delete")
		if strings.HasPrefix(string(g.DeletionProtection), "prevent") {
			d.Protection = string(g.DeletionProtection)
		}
		if val(g.MaxSize) == 0 && len(g.Instances) == 0 {
			d.idle("it has no instances, and its maximum size is 0")
		}
		d.manages("instance", "Instances", mapped(g.Instances, func(i types.Instance) string { return str(i.InstanceId) })...)
		d.managedBy("eks-node-group", "Tags", nodeGroupOf(d.Tags))
		if slices.ContainsFunc(g.Instances, func(i types.Instance) bool { return val(i.ProtectedFromScaleIn) }) {
			d.note("its instances are terminated with it, even those protected from scale-in")
		}
		subnets := words(strings.ReplaceAll(str(g.VPCZoneIdentifier), ",", " "))
		d.uses("subnet", "{a} launches instances in {b}", "VPCZoneIdentifier", subnets...)
		// It is beneath its subnets even while it has no instances: it may launch one at any time.
		d.blocks("subnet", "{a} launches instances in {b}", "VPCZoneIdentifier", subnets...).loose()
		d.launchesFrom(g)
		d.uses("placement-group", "{a} launches instances in {b}", "PlacementGroup", str(g.PlacementGroup))
		d.uses("target-group", "{a} registers its instances with {b}", "TargetGroupARNs", g.TargetGroupARNs...)
		d.uses("classic-load-balancer", "{a} registers its instances with {b}", "LoadBalancerNames", g.LoadBalancerNames...)
		d.uses("iam-role", "{a} acts as {b}", "ServiceLinkedRoleARN", tail(str(g.ServiceLinkedRoleARN), "/"))
	},
	Unprotect: writes(do((*autoscaling.Client).UpdateAutoScalingGroup, func(g types.AutoScalingGroup) *autoscaling.UpdateAutoScalingGroupInput {
		return &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: g.AutoScalingGroupName, DeletionProtection: types.DeletionProtectionNone}
	})),
	// Scale-in protection is a scheduler's bookkeeping, and must not leave an instance behind its group.
	Delete: writes(
		doEach((*autoscaling.Client).SetInstanceProtection, func(g types.AutoScalingGroup) []autoscaling.SetInstanceProtectionInput {
			protected := where(g.Instances, func(i types.Instance) bool {
				return val(i.ProtectedFromScaleIn) && i.LifecycleState == types.LifecycleStateInService
			})
			ids := mapped(protected, func(i types.Instance) string { return str(i.InstanceId) })
			return mapped(slices.Collect(slices.Chunk(ids, 50)), func(ids []string) autoscaling.SetInstanceProtectionInput {
				return autoscaling.SetInstanceProtectionInput{AutoScalingGroupName: g.AutoScalingGroupName, InstanceIds: ids, ProtectedFromScaleIn: new(false)}
			})
		}),
		do((*autoscaling.Client).DeleteAutoScalingGroup, func(g types.AutoScalingGroup) *autoscaling.DeleteAutoScalingGroupInput {
			return &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: g.AutoScalingGroupName, ForceDelete: new(true)}
		})),
	Watch: "autoscaling describe-auto-scaling-groups --auto-scaling-group-names {id} --query AutoScalingGroups[].AutoScalingGroupName",
})

func (d *draft) launchesFrom(g types.AutoScalingGroup) {
	const why = "{a} launches instances from {b}"
	d.blocks("launch-configuration", why, "LaunchConfigurationName", str(g.LaunchConfigurationName)).code(resourceInUse)
	mixed := val(val(g.MixedInstancesPolicy).LaunchTemplate)
	templates := []*types.LaunchTemplateSpecification{g.LaunchTemplate, mixed.LaunchTemplateSpecification}
	for _, override := range mixed.Overrides {
		templates = append(templates, override.LaunchTemplateSpecification)
		d.uses("image", why, "MixedInstancesPolicy", str(override.ImageId))
	}
	for _, t := range templates {
		d.uses("launch-template", why, "LaunchTemplate", str(cmp.Or(val(t).LaunchTemplateId, val(t).LaunchTemplateName)))
	}
}

var _ = register(kind[types.LaunchConfiguration]{
	Kind: graph.Kind{Name: "launch-configuration", Noun: "launch configuration", Touches: words("image snapshot key-pair instance-profile security-group")},
	List: list[types.LaunchConfiguration]((*autoscaling.Client).DescribeLaunchConfigurations, &autoscaling.DescribeLaunchConfigurationsInput{MaxRecords: scalingPage}),
	Describe: func(d *draft, c types.LaunchConfiguration) {
		d.ID, d.ARN, d.Name, d.Created = str(c.LaunchConfigurationName), str(c.LaunchConfigurationARN), str(c.LaunchConfigurationName), val(c.CreatedTime)
		d.idle("no Auto Scaling group launches from it")
		const why = "{a} names {b}"
		d.uses("image", why, "ImageId", str(c.ImageId))
		d.uses("key-pair", why, "KeyName", str(c.KeyName))
		d.uses("instance-profile", why, "IamInstanceProfile", tail(str(c.IamInstanceProfile), "/"))
		for _, group := range c.SecurityGroups {
			if !strings.HasPrefix(group, "sg-") {
				group = groupNamed(group)
			}
			d.uses("security-group", why, "SecurityGroups", group)
		}
		for _, device := range c.BlockDeviceMappings {
			d.uses("snapshot", why, "BlockDeviceMappings", str(val(device.Ebs).SnapshotId))
		}
	},
	Delete: writes(do((*autoscaling.Client).DeleteLaunchConfiguration, func(c types.LaunchConfiguration) *autoscaling.DeleteLaunchConfigurationInput {
		return &autoscaling.DeleteLaunchConfigurationInput{LaunchConfigurationName: c.LaunchConfigurationName}
	})),
})
