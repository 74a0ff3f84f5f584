package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// serveImages models an instance's final image, and the instance that is launched from it. An image holds only the root volume.
func (a *Account) serveImages() {
	serve(a, a.createImage)
	serve(a, a.describeImages)
	serve(a, a.runInstances)
	serve(a, a.attachVolume)
	serve(a, describeInstanceTypes)
	serve(a, func(in *ec2.RebootInstancesInput) (*ec2.RebootInstancesOutput, error) {
		return nil, a.touch(kInstance, &in.InstanceIds[0])
	})
	serve(a, func(in *ec2.DeregisterImageInput) (*ec2.DeregisterImageOutput, error) {
		return nil, a.destroy(kImage, in.ImageId, nil)
	})
}

// describeInstanceTypes says of every type that it has no instance store.
func describeInstanceTypes(in *ec2.DescribeInstanceTypesInput) (*ec2.DescribeInstanceTypesOutput, error) {
	return &ec2.DescribeInstanceTypesOutput{InstanceTypes: each(in.InstanceTypes, func(name types.InstanceType) types.InstanceTypeInfo {
		return types.InstanceTypeInfo{InstanceType: name, InstanceStorageSupported: new(false)}
	})}, nil
}

func (a *Account) createImage(in *ec2.CreateImageInput) (*ec2.CreateImageOutput, error) {
	_, err := a.live(kInstance, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(a.all(kImage), func(r *resource) bool { return r.live() && r.name == text(in.Name) }) {
		return nil, refuse("InvalidAMIName.Duplicate", "AMI name %s is already in use", text(in.Name))
	}
	snapshot := a.add(&resource{kind: kSnapshot, name: "vol-ffffffff", size: 8, state: "pending"}, nil)
	image := a.create(&resource{kind: kImage, name: text(in.Name), state: "pending"}, specifiedTags(in.TagSpecifications), snapshot)
	a.after(snapshotTime, func() { snapshot.state, image.state = "completed", "available" })
	return &ec2.CreateImageOutput{ImageId: image.ref()}, nil
}

func (a *Account) describeImages(in *ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, error) {
	rows, next, err := describe(a, kImage, query{in.ImageIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.Image {
		root := types.BlockDeviceMapping{DeviceName: new(rootDevice), Ebs: &types.EbsBlockDevice{SnapshotId: r.one(kSnapshot).ref()}}
		return types.Image{ImageId: r.ref(), Name: new(r.name), State: types.ImageState(r.state), OwnerId: new(r.owner),
			CreationDate: new(r.created.UTC().Format(time.RFC3339)), BlockDeviceMappings: []types.BlockDeviceMapping{root}, Tags: ec2Tags(r)}
	})
	return &ec2.DescribeImagesOutput{Images: rows, NextToken: next}, err
}

// runInstances launches one instance with one new interface.
func (a *Account) runInstances(in *ec2.RunInstancesInput) (*ec2.RunInstancesOutput, error) {
	if len(in.NetworkInterfaces) == 0 {
		return nil, refuse("VPCIdNotSpecified", "No default VPC for this user")
	}
	nic := in.NetworkInterfaces[0]
	image, imageErr := a.live(kImage, in.ImageId)
	subnet, subnetErr := a.live(kSubnet, nic.SubnetId)
	with, groupErr := a.allLive(kGroup, nic.Groups)
	err := cmp.Or(imageErr, subnetErr, groupErr)
	if err != nil {
		return nil, err
	}
	if in.IamInstanceProfile != nil {
		profiles := where(a.all(kProfile), func(r *resource) bool { return r.live() && r.arn == text(in.IamInstanceProfile.Arn) })
		if len(profiles) == 0 {
			return nil, refuse("InvalidParameterValue", "Invalid IAM Instance Profile ARN")
		}
		with = append(with, profiles...)
	}
	if earlier := where(a.all(kInstance), func(r *resource) bool { return r.note == text(in.ClientToken) }); len(earlier) > 0 {
		return &ec2.RunInstancesOutput{Instances: each(earlier, a.instance)}, nil
	}
	address := text(nic.PrivateIpAddress)
	if slices.ContainsFunc(a.users(subnet, kInterface), func(r *resource) bool { return r.live() && r.address == address }) {
		return nil, refuse("InvalidIPAddress.InUse", "Address %s is in use.", address)
	}
	with = append(with, image, a.byKey[key{kKeyPair, text(in.KeyName)}])
	instance := a.addInstance(subnet, specifiedTags(in.TagSpecifications), with)
	instance.state, instance.class, instance.note = "pending", string(in.InstanceType), text(in.ClientToken)
	instance.address = cmp.Or(address, instance.address)
	a.users(instance, kInterface)[0].address, a.view.touched = instance.address, instance
	a.after(instanceSwitch, func() {
		if instance.state == "pending" {
			instance.state = "running"
		}
	})
	return &ec2.RunInstancesOutput{Instances: []types.Instance{a.instance(instance)}}, nil
}

func (a *Account) attachVolume(in *ec2.AttachVolumeInput) (*ec2.AttachVolumeOutput, error) {
	instance, err := a.live(kInstance, in.InstanceId)
	if err != nil {
		return nil, err
	}
	return nil, a.change(kVolume, in.VolumeId, func(r *resource) error {
		switch holder := r.one(kInstance); {
		case holder.live():
			return refuse("VolumeInUse", "%s is already attached to an instance", r.id)
		case instance.state == "pending":
			return refuse("IncorrectState", "Instance '%s' is not 'running'.", instance.id)
		case holder != nil:
			r.unlink(holder)
		}
		r.name = text(in.Device)
		r.link(instance)
		return nil
	})
}
