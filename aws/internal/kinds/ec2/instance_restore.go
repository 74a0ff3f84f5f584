package ec2

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// instancePart is a volume or interface that is deleted with its instance, and that EC2 creates again when it launches the copy.
type instancePart struct {
	Slot     string  // a volume's device name, or an interface's slotOf
	KmsKeyId *string // an undo restores the key first
	Tags     map[string]string
}

// slotOf identifies an interface by its network card and device index, such as "0/1". Both are the same on a restored instance.
func slotOf(n types.InstanceNetworkInterface) string {
	return fmt.Sprintf("%d/%d", val.Of(val.Of(n.Attachment).NetworkCardIndex), val.Of(val.Of(n.Attachment).DeviceIndex))
}

// partIDs returns the ids of the instance's volumes and interfaces, by slot.
func (i instance) partIDs() map[string]string {
	ids := map[string]string{}
	for _, device := range i.BlockDeviceMappings {
		ids[val.Str(device.DeviceName)] = val.Str(val.Of(device.Ebs).VolumeId)
	}
	for _, n := range i.NetworkInterfaces {
		ids[slotOf(n)] = val.Str(n.NetworkInterfaceId)
	}
	return ids
}

func (i *instance) addPart(id, key *string, tags map[string]string) {
	maps.DeleteFunc(tags, func(key, _ string) bool {
		return strings.HasPrefix(key, "aws:") || slices.Contains(graph.ParkTags, key)
	})
	for slot, own := range i.partIDs() {
		if own == val.Str(id) && !slices.ContainsFunc(i.Parts, func(p instancePart) bool { return p.Slot == slot }) {
			i.Parts = append(i.Parts, instancePart{slot, key, tags})
		}
	}
}

// instanceDiffers lists the fields that may differ in a copy. Volumes and interfaces get new ids, but keep their devices and addresses.
var instanceDiffers = []string{"AmiLaunchIndex", "ClientToken", "StateReason", "StateTransitionReason", "State.Code",
	"MetadataOptions.State", "Ebs.VolumeId", "Ebs.Status", "NetworkInterfaceId", "AttachmentId", "Attachment.Status", "MacAddress",
	"Association", "PublicIpAddress", "PublicDnsName", "PrivateDnsName", "IamInstanceProfile.Id", "Placement.GroupId",
	"SpotInstanceRequestId", "InstanceStoreGB"}

var restoreInstance = kind.Restore[instance]{
	Without: []string{"UserData"},
	WithSnapshot: kind.Details(
		readInstanceAttribute(types.InstanceAttributeNameUserData, func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
			script := val.Str(val.Of(out.UserData).Value)
			i.UserData = val.When(script != "", script)
		}),
		readInstanceAttribute(types.InstanceAttributeNameInstanceInitiatedShutdownBehavior,
			func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
				i.InstanceInitiatedShutdownBehavior = types.ShutdownBehavior(val.Str(val.Of(out.InstanceInitiatedShutdownBehavior).Value))
			}),
		kind.Minor("its choice of CPU credits", readCredits),
		kind.Minor("its public address, if it gets one at each start", kind.NewDetail(readPublicAddress, describeInterfaceAttribute)),
		kind.Minor("the tags of its volumes and interfaces", readParts),
		kind.Minor("its places in target groups", readRegistrations),
	),
	Calls: kind.Writes(
		launchAgain,
		kind.NewWrite(awaitRunning, nil, describeInstances),
		kind.NewWrite(finishParts, nil, describeInstances, createTags, api.For((*ec2.Client).ModifyNetworkInterfaceAttribute)),
		// EC2 accepts SourceDestCheck for an instance only while the instance has a single interface.
		kind.Do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
			routes := i.SourceDestCheck != nil && !*i.SourceDestCheck && len(i.NetworkInterfaces) <= 1
			return val.When(routes, ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, SourceDestCheck: flag(false)})
		}),
		kind.NewWrite(attachVolumes, nil, describeInstances, api.For((*ec2.Client).AttachVolume)),
		// The instance booted without the volumes attached above, and mounts them only at boot.
		kind.Do((*ec2.Client).RebootInstances, func(i instance) *ec2.RebootInstancesInput {
			return val.When(i.running() && len(i.outlivingVolumes()) > 0, ec2.RebootInstancesInput{InstanceIds: val.One(i.InstanceId)})
		}),
		registerAgain,
		kind.NewWrite(stopIfItWasOff, nil, describeInstances, stopInstances),
		protectInstance,
	),
}

// describeCopy records what an instance launched from the final image would lack.
func describeCopy(d *kind.Draft, i instance) {
	if i.RootDeviceType == types.DeviceTypeInstanceStore {
		d.NoFinalSnapshot("EC2 makes an image only of an instance whose root volume is on EBS")
		d.ForGood = "its root volume is an instance store"
	}
	d.WouldLack(d.StopLoses != "", d.StopLoses)
	d.WouldLack(i.lentAddress() != "", "its public address, "+i.lentAddress()+", which is no Elastic IP")
	d.WouldLack(i.scalingGroup() != "", "its place in Auto Scaling group "+i.scalingGroup())
	d.WouldLack(len(i.SecondaryInterfaces) > 0, "its interfaces in secondary networks")
}

var readCredits = kind.Get((*ec2.Client).DescribeInstanceCreditSpecifications,
	func(i instance) *ec2.DescribeInstanceCreditSpecificationsInput {
		family := string(i.InstanceType)
		bursts := strings.HasPrefix(family, "t") && !strings.HasPrefix(family, "t1") && !strings.HasPrefix(family, "trn")
		return val.When(bursts, ec2.DescribeInstanceCreditSpecificationsInput{InstanceIds: val.One(i.InstanceId)})
	},
	func(i *instance, out *ec2.DescribeInstanceCreditSpecificationsOutput) {
		for _, credits := range out.InstanceCreditSpecifications {
			i.CpuCredits = credits.CpuCredits
		}
	})

var describeInterfaceAttribute = api.For((*ec2.Client).DescribeNetworkInterfaceAttribute)

// readPublicAddress reads whether the instance gets a public address. A stopped instance shows none, so its interface is asked.
func readPublicAddress(l *kind.Look, i *instance) error {
	primary := i.primaryInterface()
	i.AssociatePublicIpAddress = i.lentAddress() != ""
	if i.running() || primary.NetworkInterfaceId == nil || primary.Association != nil {
		return nil
	}
	out, err := api.Call(l.Ctx, l.Site, (*ec2.Client).DescribeNetworkInterfaceAttribute, &ec2.DescribeNetworkInterfaceAttributeInput{
		NetworkInterfaceId: primary.NetworkInterfaceId, Attribute: types.NetworkInterfaceAttributeAssociatePublicIpAddress})
	i.AssociatePublicIpAddress = val.Of(val.Of(out).AssociatePublicIpAddress)
	if refusal, is := errors.AsType[*api.Error](err); is && refusal.Code == "InvalidParameterValue" {
		return nil // this API endpoint does not support the attribute
	}
	return err
}

var readParts = kind.Details(
	kind.Get((*ec2.Client).DescribeVolumes,
		func(i instance) *ec2.DescribeVolumesInput {
			return &ec2.DescribeVolumesInput{Filters: filter("attachment.instance-id", val.Str(i.InstanceId))}
		},
		func(i *instance, out *ec2.DescribeVolumesOutput) {
			for _, v := range out.Volumes {
				outlives := func(device types.InstanceBlockDeviceMapping) bool {
					return val.Str(device.Ebs.VolumeId) == val.Str(v.VolumeId)
				}
				if !slices.ContainsFunc(i.outlivingVolumes(), outlives) {
					i.addPart(v.VolumeId, v.KmsKeyId, kind.TagsOf(v))
				}
			}
		}),
	kind.Get((*ec2.Client).DescribeNetworkInterfaces,
		func(i instance) *ec2.DescribeNetworkInterfacesInput {
			return &ec2.DescribeNetworkInterfacesInput{Filters: filter("attachment.instance-id", val.Str(i.InstanceId))}
		},
		func(i *instance, out *ec2.DescribeNetworkInterfacesOutput) {
			for _, n := range out.NetworkInterfaces {
				if val.Of(val.Of(n.Attachment).DeleteOnTermination) {
					i.addPart(n.NetworkInterfaceId, nil, kind.TagsOf(n))
				}
			}
		}),
)

// finishParts gives each new volume and interface the settings that a launch cannot set individually, such as tags.
func finishParts(j *kind.Job, i *instance) error {
	now, err := i.current(j)
	ids := now.partIDs()
	for _, part := range i.Parts {
		if err == nil && len(part.Tags) > 0 && ids[part.Slot] != "" {
			_, err = createTags.Call(j.Ctx, j.Site, &ec2.CreateTagsInput{Resources: []string{ids[part.Slot]}, Tags: tagList(part.Tags)})
		}
	}
	for _, n := range i.ownInterfaces() {
		if err == nil && len(i.NetworkInterfaces) > 1 && n.SourceDestCheck != nil && !*n.SourceDestCheck {
			in := &ec2.ModifyNetworkInterfaceAttributeInput{NetworkInterfaceId: new(ids[slotOf(n)]), SourceDestCheck: flag(false)}
			_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).ModifyNetworkInterfaceAttribute, in)
		}
	}
	return err
}

// attachVolumes attaches the volumes that outlived the instance or were restored, except any that an earlier attempt attached.
func attachVolumes(j *kind.Job, i *instance) error {
	if len(i.outlivingVolumes()) == 0 {
		return nil
	}
	now, err := i.current(j)
	if err != nil {
		return err
	}
	for _, device := range i.outlivingVolumes() {
		if now.partIDs()[val.Str(device.DeviceName)] == val.Str(device.Ebs.VolumeId) {
			continue
		}
		in := &ec2.AttachVolumeInput{InstanceId: i.InstanceId, VolumeId: device.Ebs.VolumeId, Device: device.DeviceName}
		_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).AttachVolume, in)
		if err != nil {
			return fmt.Errorf("attaching %s: %w", val.Str(device.Ebs.VolumeId), err)
		}
	}
	return kind.Wait{For: "its volumes to be attached", Patience: 10 * time.Minute}.Until(j, func() (bool, error) {
		now, err := i.current(j)
		attached := val.Where(now.outlivingVolumes(), func(device types.InstanceBlockDeviceMapping) bool {
			return device.Ebs.Status != types.AttachmentStatusAttaching
		})
		return len(attached) >= len(i.outlivingVolumes()), err
	})
}

// stopIfItWasOff stops the copy of a stopped instance, since EC2 cannot launch an instance in the stopped state.
func stopIfItWasOff(j *kind.Job, i *instance) error {
	if i.running() || i.InstanceLifecycle == types.InstanceLifecycleTypeSpot {
		return nil
	}
	_, err := stopInstances.Call(j.Ctx, j.Site, &ec2.StopInstancesInput{InstanceIds: val.One(i.InstanceId)})
	if err != nil {
		return err
	}
	return awaitStopped(j, i)
}

// ModifyInstanceAttribute changes only one attribute per call.
var protectInstance = kind.Writes(
	kind.Do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
		return val.When(i.DisableApiTermination, ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiTermination: flag(true)})
	}),
	kind.Do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
		return val.When(i.DisableApiStop, ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiStop: flag(true)})
	}),
)
