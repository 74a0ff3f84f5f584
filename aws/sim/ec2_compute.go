package sim

import (
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const rootDevice, publicImage = "/dev/xvda", "ami-0c7217cdde317cfec"

func (a *Account) serveCompute() {
	a.serveSnapshots()
	a.serveImages()
	serve(a, a.describeInstances)
	serve(a, a.describeInstanceAttribute)
	serve(a, a.modifyInstanceAttribute)
	serve(a, a.terminateInstances)
	serve(a, a.describeVolumes)
	serve(a, a.deleteVolume)
	serve(a, a.describeKeyPairs)
	serve(a, a.deleteKeyPair)
	serve(a, a.describeTemplates)
	serve(a, a.describeTemplateVersions)
	serve(a, a.deleteTemplate)
}

var stateCodes = map[string]int32{"pending": 0, "stopping": 64, "running": 16, "shutting-down": 32, "terminated": 48, "stopped": 80}

func instanceState(r *resource) *types.InstanceState {
	return &types.InstanceState{Name: types.InstanceStateName(r.state), Code: new(stateCodes[r.state])}
}

func (a *Account) describeInstances(in *ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error) {
	rows, next, err := describe(a, kInstance, query{in.InstanceIds, in.Filters, in.NextToken, in.MaxResults},
		func(r *resource) types.Reservation {
			return types.Reservation{ReservationId: new("r" + r.id[1:]), OwnerId: new(r.owner), Instances: []types.Instance{a.instance(r)}}
		})
	return &ec2.DescribeInstancesOutput{Reservations: rows, NextToken: next}, err
}

func (a *Account) instance(r *resource) types.Instance {
	instance := types.Instance{
		InstanceId: r.ref(), InstanceType: types.InstanceType(r.class), ImageId: new(publicImage), State: instanceState(r),
		LaunchTime: new(r.created), Placement: &types.Placement{AvailabilityZone: new(r.zone)}, KeyName: r.one(kKeyPair).ref(),
		RootDeviceName: new(rootDevice), RootDeviceType: types.DeviceTypeEbs, Tags: ec2Tags(r),
	}
	if image := r.one(kImage); image != nil {
		instance.ImageId, instance.ClientToken = image.ref(), new(r.note)
	}
	if r.ended {
		return instance
	}
	instance.SubnetId, instance.VpcId = r.one(kSubnet).ref(), r.one(kVPC).ref()
	instance.PrivateIpAddress, instance.SecurityGroups = new(r.address), groupIdentifiers(r)
	if profile := r.one(kProfile); profile != nil {
		instance.IamInstanceProfile = &types.IamInstanceProfile{Arn: new(profile.arn), Id: new(profile.note)}
	}
	instance.BlockDeviceMappings = each(a.users(r, kVolume), func(volume *resource) types.InstanceBlockDeviceMapping {
		return types.InstanceBlockDeviceMapping{DeviceName: new(volume.name), Ebs: &types.EbsInstanceBlockDevice{
			VolumeId: volume.ref(), DeleteOnTermination: new(volume.parent == r), Status: types.AttachmentStatusAttached,
		}}
	})
	for _, eni := range a.users(r, kInterface) {
		at := attachment(eni)
		nic := types.InstanceNetworkInterface{
			NetworkInterfaceId: eni.ref(), SubnetId: eni.one(kSubnet).ref(), VpcId: eni.one(kVPC).ref(), OwnerId: new(eni.owner),
			Groups: groupIdentifiers(eni), PrivateIpAddress: new(eni.address), Status: types.NetworkInterfaceStatusInUse,
			Attachment: &types.InstanceNetworkInterfaceAttachment{
				AttachmentId: at.AttachmentId, DeviceIndex: at.DeviceIndex, DeleteOnTermination: at.DeleteOnTermination, Status: at.Status,
			},
		}
		if public := a.association(eni); public != nil {
			instance.PublicIpAddress = public.PublicIp
			nic.Association = &types.InstanceNetworkInterfaceAssociation{PublicIp: public.PublicIp, IpOwnerId: public.IpOwnerId}
		}
		instance.NetworkInterfaces = append(instance.NetworkInterfaces, nic)
	}
	return instance
}

func (a *Account) describeInstanceAttribute(in *ec2.DescribeInstanceAttributeInput) (*ec2.DescribeInstanceAttributeOutput, error) {
	r, err := a.find(kInstance, in.InstanceId)
	if err != nil {
		return nil, err
	}
	out := &ec2.DescribeInstanceAttributeOutput{InstanceId: r.ref()}
	switch in.Attribute {
	case types.InstanceAttributeNameDisableApiTermination:
		out.DisableApiTermination = &types.AttributeBooleanValue{Value: new(r.protected)}
	case types.InstanceAttributeNameDisableApiStop:
		out.DisableApiStop = &types.AttributeBooleanValue{Value: new(r.noStop)}
	}
	return out, nil
}

func (a *Account) modifyInstanceAttribute(in *ec2.ModifyInstanceAttributeInput) (*ec2.ModifyInstanceAttributeOutput, error) {
	return nil, a.change(kInstance, in.InstanceId, func(r *resource) error {
		switch {
		case in.DisableApiTermination != nil && in.DisableApiStop != nil:
			return refuse("InvalidParameterCombination", "Fields for multiple attribute types specified: disableApiTermination, disableApiStop")
		case in.DisableApiTermination != nil:
			r.protected = isSet(in.DisableApiTermination.Value)
		case in.DisableApiStop != nil:
			r.noStop = isSet(in.DisableApiStop.Value)
		case in.Attribute == types.InstanceAttributeNameDisableApiTermination:
			r.protected = text(in.Value) == "true"
		case in.Attribute == types.InstanceAttributeNameDisableApiStop:
			r.noStop = text(in.Value) == "true"
		default:
			return refuse("InvalidParameterCombination", "No attributes specified.")
		}
		return nil
	})
}

func (a *Account) terminateInstances(in *ec2.TerminateInstancesInput) (*ec2.TerminateInstancesOutput, error) {
	var doomed []*resource
	for _, id := range in.InstanceIds {
		if err := a.change(kInstance, &id, func(r *resource) error {
			const format = "The instance '%s' may not be terminated. Modify its '%s' instance attribute and try again."
			switch {
			case r.protected:
				return refuse("OperationNotPermitted", format, id, "disableApiTermination")
			case r.noStop:
				return refuse("OperationNotPermitted", format, id, "disableApiStop")
			}
			doomed = append(doomed, r)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return &ec2.TerminateInstancesOutput{TerminatingInstances: each(doomed, func(r *resource) types.InstanceStateChange {
		before := instanceState(r)
		if !r.ended && r.state != "shutting-down" {
			r.state = "shutting-down"
			a.after(InstanceShutdown, func() { a.end(r, "terminated") })
		}
		return types.InstanceStateChange{InstanceId: r.ref(), PreviousState: before, CurrentState: instanceState(r)}
	})}, nil
}

func (a *Account) describeVolumes(in *ec2.DescribeVolumesInput) (*ec2.DescribeVolumesOutput, error) {
	rows, next, err := describe(a, kVolume, query{in.VolumeIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.Volume {
		volume := types.Volume{
			VolumeId: r.ref(), Size: new(r.size), VolumeType: types.VolumeTypeGp3, Iops: new(int32(3000)), Throughput: new(int32(125)),
			AvailabilityZone: new(r.zone), CreateTime: new(r.created), State: types.VolumeStateAvailable, Tags: ec2Tags(r),
		}
		if instance := r.one(kInstance); instance.live() {
			volume.State = types.VolumeStateInUse
			volume.Attachments = []types.VolumeAttachment{{
				VolumeId: r.ref(), InstanceId: instance.ref(), Device: new(r.name),
				DeleteOnTermination: new(r.parent == instance), State: types.VolumeAttachmentStateAttached,
			}}
		}
		return volume
	})
	return &ec2.DescribeVolumesOutput{Volumes: rows, NextToken: next}, err
}

func (a *Account) deleteVolume(in *ec2.DeleteVolumeInput) (*ec2.DeleteVolumeOutput, error) {
	return nil, a.destroy(kVolume, in.VolumeId, func(r *resource) error {
		if instance := r.one(kInstance); instance.live() {
			return refuse("VolumeInUse", "Volume %s is currently attached to %s", r.id, instance.id)
		}
		return nil
	})
}

func (a *Account) describeKeyPairs(in *ec2.DescribeKeyPairsInput) (*ec2.DescribeKeyPairsOutput, error) {
	rows, _, err := describe(a, kKeyPair, query{ids: in.KeyNames, filters: in.Filters}, func(r *resource) types.KeyPairInfo {
		return types.KeyPairInfo{KeyName: r.ref(), KeyPairId: new(r.note), KeyType: types.KeyTypeRsa, CreateTime: new(r.created),
			PublicKey: new("ssh-rsa AAAA " + r.id), Tags: ec2Tags(r)}
	})
	return &ec2.DescribeKeyPairsOutput{KeyPairs: rows}, err
}

func (a *Account) deleteKeyPair(in *ec2.DeleteKeyPairInput) (*ec2.DeleteKeyPairOutput, error) {
	return nil, ignoreMissing(a.destroy(kKeyPair, in.KeyName, nil))
}

func (a *Account) describeTemplates(in *ec2.DescribeLaunchTemplatesInput) (*ec2.DescribeLaunchTemplatesOutput, error) {
	q := query{in.LaunchTemplateIds, in.Filters, in.NextToken, in.MaxResults}
	rows, next, err := describe(a, kTemplate, q, func(r *resource) types.LaunchTemplate {
		return types.LaunchTemplate{
			LaunchTemplateId: r.ref(), LaunchTemplateName: new(r.name), CreateTime: new(r.created),
			DefaultVersionNumber: new(int64(1)), LatestVersionNumber: new(int64(r.size)), Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeLaunchTemplatesOutput{LaunchTemplates: rows, NextToken: next}, err
}

func (a *Account) describeTemplateVersions(in *ec2.DescribeLaunchTemplateVersionsInput) (*ec2.DescribeLaunchTemplateVersionsOutput, error) {
	rows := a.all(kTemplateVer)
	if in.LaunchTemplateId != nil {
		template, err := a.find(kTemplate, in.LaunchTemplateId)
		if err != nil {
			return nil, err
		}
		rows = a.users(template, kTemplateVer)
	} else if len(in.Versions) == 0 {
		return nil, refuse("MissingParameter", "Give a launch template id, or the versions $Latest or $Default.")
	}
	rows, next := a.page(where(rows, func(r *resource) bool {
		return len(in.Versions) == 0 || slices.ContainsFunc(in.Versions, func(v string) bool {
			return v == "$Default" && r.size == 1 || v == "$Latest" && r.size == r.parent.size || v == strconv.Itoa(int(r.size))
		})
	}), in.NextToken)
	return &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: each(rows, templateVersion), NextToken: next}, nil
}

func templateVersion(r *resource) types.LaunchTemplateVersion {
	data := &types.ResponseLaunchTemplateData{ImageId: new(publicImage), KeyName: r.one(kKeyPair).ref()}
	if groups, subnet := idsOf(r.many(kGroup)), r.one(kSubnet); subnet == nil {
		data.SecurityGroupIds = groups
	} else {
		data.NetworkInterfaces = []types.LaunchTemplateInstanceNetworkInterfaceSpecification{{SubnetId: subnet.ref(), Groups: groups}}
	}
	if profile := r.one(kProfile); profile != nil {
		data.IamInstanceProfile = &types.LaunchTemplateIamInstanceProfileSpecification{Name: profile.ref()}
	}
	return types.LaunchTemplateVersion{
		LaunchTemplateId: r.parent.ref(), LaunchTemplateName: new(r.parent.name), VersionNumber: new(int64(r.size)),
		DefaultVersion: new(r.size == 1), CreateTime: new(r.created), LaunchTemplateData: data,
	}
}

func (a *Account) deleteTemplate(in *ec2.DeleteLaunchTemplateInput) (*ec2.DeleteLaunchTemplateOutput, error) {
	return nil, a.destroy(kTemplate, in.LaunchTemplateId, nil)
}
