package aws

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

type instance struct {
	types.Instance
	DisableApiTermination, DisableApiStop bool
}

var reservations = list[types.Reservation]((*ec2.Client).DescribeInstances, &ec2.DescribeInstancesInput{MaxResults: ec2Page, IncludeManagedResources: new(true)})

func instanceFlag(name types.InstanceAttributeName, store func(*instance, *ec2.DescribeInstanceAttributeOutput)) detail[instance] {
	return get((*ec2.Client).DescribeInstanceAttribute, func(i instance) *ec2.DescribeInstanceAttributeInput {
		return &ec2.DescribeInstanceAttributeInput{InstanceId: i.InstanceId, Attribute: name}
	}, store)
}

var _ = register(kind[instance]{
	Kind: graph.Kind{Name: "instance", Noun: "instance", Verb: "terminate", Live: true, Indexed: true, Interfaces: true, Wait: time.Minute, Deadline: 30 * time.Minute,
		Touches: words("subnet security-group volume network-interface key-pair instance-profile instance-profile-role placement-group image")},
	Within: words("auto-scaling-group"),
	List: expand(reservations, func(r types.Reservation) []instance {
		return mapped(r.Instances, func(i types.Instance) instance { return instance{Instance: i} })
	}),
	Find: filtered("instance-id", func(i instance) *string { return i.InstanceId }, reservations.origin),
	Late: details(
		instanceFlag(types.InstanceAttributeNameDisableApiTermination, func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
			i.DisableApiTermination = val(val(out.DisableApiTermination).Value)
		}),
		// Stop protection blocks termination too.
		instanceFlag(types.InstanceAttributeNameDisableApiStop, func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
			i.DisableApiStop = val(val(out.DisableApiStop).Value)
		})),
	Describe: func(d *draft, i instance) {
		d.is(i.InstanceId, "ec2", "instance/")
		d.VPC, d.Created = str(i.VpcId), val(i.LaunchTime)
		state := val(i.State).Name
		d.state(string(state), "terminated", "shutting-down")
		if state != types.InstanceStateNameStopped {
			d.Monthly = instancePrice(string(i.InstanceType))
		}
		if i.DisableApiTermination {
			d.Protection = "disableApiTermination"
		} else if i.DisableApiStop {
			d.Protection = "disableApiStop"
		}
		if slices.ContainsFunc(d.site.callers, func(caller string) bool { return strings.HasSuffix(caller, "/"+d.ID) }) {
			d.Locked = "unsnarl's own credentials come from it"
		}
		if operator := val(i.Operator); val(operator.Managed) {
			d.heldBy(str(operator.Principal), "service", "it is operated by "+str(operator.Principal)+"; remove it there")
		}
		d.inNetwork("SubnetId", []string{str(i.SubnetId)}, groupIDs(i.SecurityGroups))
		// The tag also shows the members of a warm pool, which the group does not list.
		d.managedBy("auto-scaling-group", "Tags", d.Tags["aws:autoscaling:groupName"])
		d.uses("image", "{a} was launched from {b}", "ImageId", str(i.ImageId)).loose()
		d.uses("key-pair", "{a} was launched with {b}", "KeyName", str(i.KeyName))
		d.blocks("placement-group", "{a} is in {b}", "Placement.GroupName", str(val(i.Placement).GroupName)).code("InvalidPlacementGroup.InUse")
		profile := tail(str(val(i.IamInstanceProfile).Arn), "/")
		d.uses("instance-profile", "{a} gets its credentials from {b}", "IamInstanceProfile", profile)
		// AWS would allow it, but the instance would lose its credentials.
		d.blocks("instance-profile-role", "{a} runs under {b}", "IamInstanceProfile", roleIn(profile)).guard()
	},
	Unprotect: writes(
		do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
			return &ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiTermination: &types.AttributeBooleanValue{Value: new(false)}}
		}),
		do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
			return when(i.DisableApiStop, ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiStop: &types.AttributeBooleanValue{Value: new(false)}})
		})),
	Delete: writes(do((*ec2.Client).TerminateInstances, func(i instance) *ec2.TerminateInstancesInput {
		return &ec2.TerminateInstancesInput{InstanceIds: single(i.InstanceId)}
	})),
	Watch: "ec2 describe-instances --instance-ids {id} --query Reservations[].Instances[?State.Name!='terminated'][].InstanceId",
})

var volumes = list[types.Volume]((*ec2.Client).DescribeVolumes, &ec2.DescribeVolumesInput{MaxResults: new(int32(500)), IncludeManagedResources: new(true)})

var _ = register(kind[types.Volume]{
	Kind:   graph.Kind{Name: "volume", Noun: "volume", Indexed: true, Deadline: 15 * time.Minute, Touches: words("instance kms-key")},
	Within: words("instance"),
	List:   volumes,
	Find:   filtered("volume-id", func(v types.Volume) *string { return v.VolumeId }, volumes.origin),
	Describe: func(d *draft, v types.Volume) {
		d.is(v.VolumeId, "ec2", "volume/")
		d.Created, d.Data = val(v.CreateTime), fmt.Sprintf("%d GiB", val(v.Size))
		d.Monthly = volumePrice(string(v.VolumeType), val(v.Size), val(v.Iops), val(v.Throughput))
		d.state(string(v.State), "deleted", "deleting")
		d.uses("kms-key", "{a} is encrypted with {b}", "KmsKeyId", str(v.KmsKeyId))
		if len(v.Attachments) == 0 {
			d.idle("it is attached to nothing")
		}
		for _, a := range v.Attachments {
			if val(a.DeleteOnTermination) && len(v.Attachments) == 1 {
				d.note("its %s are deleted with the instance, as its delete-on-termination flag says", d.Data)
				d.goesWith("instance", time.Second, "Attachments.DeleteOnTermination", str(a.InstanceId))
				d.Data = ""
			} else {
				d.blockedBy("instance", "{b} is attached to {a}", "Attachments", str(a.InstanceId)).code("VolumeInUse")
			}
		}
	},
	Delete: writes(do((*ec2.Client).DeleteVolume, func(v types.Volume) *ec2.DeleteVolumeInput { return &ec2.DeleteVolumeInput{VolumeId: v.VolumeId} })),
	Watch:  "ec2 describe-volumes --volume-ids {id} --query Volumes[].VolumeId",
})

var _ = register(kind[types.KeyPairInfo]{
	Kind: graph.Kind{Name: "key-pair", Noun: "key pair", Indexed: true},
	List: list[types.KeyPairInfo]((*ec2.Client).DescribeKeyPairs, &ec2.DescribeKeyPairsInput{}),
	Describe: func(d *draft, k types.KeyPairInfo) {
		d.is(k.KeyPairId, "ec2", "key-pair/")
		d.ID, d.Name, d.Version, d.Created = str(k.KeyName), str(k.KeyName), str(k.KeyPairId), val(k.CreateTime)
		d.alias(str(k.KeyPairId))
	},
	Delete: writes(do((*ec2.Client).DeleteKeyPair, func(k types.KeyPairInfo) *ec2.DeleteKeyPairInput { return &ec2.DeleteKeyPairInput{KeyName: k.KeyName} })),
})

type launchTemplate struct {
	types.LaunchTemplate
	Versions []types.LaunchTemplateVersion
}

var _ = register(kind[launchTemplate]{
	Kind: graph.Kind{Name: "launch-template", Noun: "launch template", Indexed: true,
		Touches: words("security-group subnet image snapshot key-pair instance-profile placement-group kms-key eks-node-group")},
	Within: words("eks-node-group"),
	List: listBy((*ec2.Client).DescribeLaunchTemplates, &ec2.DescribeLaunchTemplatesInput{MaxResults: new(int32(200)), IncludeManagedResources: new(true)},
		func(out *ec2.DescribeLaunchTemplatesOutput) []launchTemplate {
			return mapped(out.LaunchTemplates, func(t types.LaunchTemplate) launchTemplate { return launchTemplate{LaunchTemplate: t} })
		}),
	// A group may pin any version, so what any of them names is in use.
	Details: details(get((*ec2.Client).DescribeLaunchTemplateVersions,
		func(t launchTemplate) *ec2.DescribeLaunchTemplateVersionsInput {
			return &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: t.LaunchTemplateId, MaxResults: new(int32(200))}
		},
		func(t *launchTemplate, out *ec2.DescribeLaunchTemplateVersionsOutput) {
			t.Versions = append(t.Versions, out.LaunchTemplateVersions...)
		})),
	Describe: func(d *draft, t launchTemplate) {
		d.is(t.LaunchTemplateId, "ec2", "launch-template/")
		d.Name, d.Created = str(t.LaunchTemplateName), val(t.CreateTime)
		d.alias(d.Name)
		if strings.HasPrefix(d.Name, "eks-") { // EKS makes one for each node group
			d.partOf("eks-node-group", "Tags", nodeGroupOf(d.Tags))
		}
		for _, version := range t.Versions {
			d.launches(val(version.LaunchTemplateData))
		}
	},
	Delete: writes(do((*ec2.Client).DeleteLaunchTemplate, func(t launchTemplate) *ec2.DeleteLaunchTemplateInput {
		return &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: t.LaunchTemplateId}
	})),
})

func (d *draft) launches(data types.ResponseLaunchTemplateData) {
	names := func(kind string, ids ...string) { d.uses(kind, "{a} names {b}", "LaunchTemplateData", ids...) }
	profile := val(data.IamInstanceProfile)
	names("image", str(data.ImageId))
	names("key-pair", str(data.KeyName))
	names("instance-profile", str(profile.Arn), str(profile.Name))
	names("placement-group", str(val(data.Placement).GroupName))
	names("security-group", append(mapped(data.SecurityGroups, groupNamed), data.SecurityGroupIds...)...)
	for _, n := range data.NetworkInterfaces {
		names("security-group", n.Groups...)
		names("subnet", str(n.SubnetId))
	}
	for _, device := range data.BlockDeviceMappings {
		names("snapshot", str(val(device.Ebs).SnapshotId))
		names("kms-key", str(val(device.Ebs).KmsKeyId))
	}
}
