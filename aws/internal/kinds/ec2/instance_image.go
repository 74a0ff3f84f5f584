package ec2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

var (
	describeImages = api.For((*ec2.Client).DescribeImages)
	createImage    = api.For((*ec2.Client).CreateImage)
	stopInstances  = api.For((*ec2.Client).StopInstances)
	createTags     = api.For((*ec2.Client).CreateTags)
)

// takeFinalImage creates an AMI, which serves as an instance's final snapshot.
var takeFinalImage = kind.NewWrite(imageAndWait, imageScript, stopInstances, describeInstances, createImage, describeImages, createTags)

func finalTags(name string) []types.Tag {
	return tagList(map[string]string{"Name": name, graph.FinalSnapshotTag: name})
}

// stopsForImage reports whether to stop the instance first, so that the image has its last writes; otherwise EC2 reboots it. A stop is
// avoided if an Auto Scaling group would terminate the stopped instance, or if it would wipe an instance store before the image exists.
func (i instance) stopsForImage() bool {
	return i.running() && i.whyUnstoppable() == "" && !i.mayHaveStore() && i.scalingGroup() == ""
}

// outlivingVolumes returns the non-root volumes that survive termination. They are kept, or get final snapshots of their own.
func (i instance) outlivingVolumes() []types.InstanceBlockDeviceMapping {
	return val.Where(i.BlockDeviceMappings, func(device types.InstanceBlockDeviceMapping) bool {
		return device.Ebs != nil && !val.Of(device.Ebs.DeleteOnTermination) && val.Str(device.DeviceName) != val.Str(i.RootDeviceName)
	})
}

func imageRequest(i instance, name string) *ec2.CreateImageInput {
	return &ec2.CreateImageInput{
		InstanceId: i.InstanceId, Name: &name, Description: new("Final image of " + val.Str(i.InstanceId)),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeImage, Tags: finalTags(name)}},
		BlockDeviceMappings: val.Map(i.outlivingVolumes(), func(device types.InstanceBlockDeviceMapping) types.BlockDeviceMapping {
			return types.BlockDeviceMapping{DeviceName: device.DeviceName, NoDevice: new("")}
		}),
	}
}

// finalImages returns the images tagged with the job's snapshot name. A retried delete may have taken more than one.
func finalImages(j *kind.Job) ([]types.Image, error) {
	in := &ec2.DescribeImagesInput{Owners: []string{"self"}, Filters: filter("tag:"+graph.FinalSnapshotTag, j.Snapshot)}
	found, err := kind.Rows[types.Image](j.Ctx, j.Site, (*ec2.Client).DescribeImages, in)
	return val.Where(found, func(one types.Image) bool { return kind.TagsOf(one)[graph.FinalSnapshotTag] == j.Snapshot }), err
}

// imageAndWait takes the final image and waits until it is available. An image that fails after termination cannot be taken again.
func imageAndWait(j *kind.Job, i *instance) error {
	if j.Snapshot == "" {
		return nil
	}
	outcome := "it is not terminated"
	earlier, err := finalImages(j)
	if err == nil && i.stopsForImage() {
		_, err = stopInstances.Call(j.Ctx, j.Site, &ec2.StopInstancesInput{InstanceIds: val.One(i.InstanceId)})
		if err == nil {
			outcome = "it is only stopped, and an undo starts it again"
		}
	}
	if err == nil && (i.stopsForImage() || i.state() == types.InstanceStateNameStopping) {
		err = awaitStopped(j, i)
	}
	if err == nil {
		err = makeImage(j, *i, len(earlier))
	}
	if err != nil {
		// A delete treats "not found" as success, but here it could refer to something else, such as a KMS key.
		return fmt.Errorf("its final image could not be taken, so %s: %w", outcome, withoutGone(err))
	}
	return nil
}

func awaitStopped(j *kind.Job, i *instance) error {
	return kind.Wait{For: "it to stop", Patience: switchPatience}.Until(j, func() (bool, error) {
		now, err := i.current(j)
		return !now.running() && now.state() != types.InstanceStateNameStopping, err
	})
}

func makeImage(j *kind.Job, i instance, earlier int) error {
	in := imageRequest(i, j.Snapshot)
	if earlier > 0 { // no two images may share a name
		in.Name = new(fmt.Sprintf("%s-%d", j.Snapshot, earlier+1))
	}
	made, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateImage, in)
	if err != nil {
		return err
	}
	var now types.Image
	err = kind.Wait{For: "its final image", Patience: 12 * time.Hour}.Until(j, func() (bool, error) {
		all, err := finalImages(j)
		now = val.Index(all, func(one types.Image) *string { return one.ImageId })[val.Str(made.ImageId)]
		if slices.Contains([]types.ImageState{types.ImageStateFailed, types.ImageStateError, types.ImageStateInvalid}, now.State) {
			return false, errors.New(text.Clean(cmp.Or(val.Str(val.Of(now.StateReason).Message), "its state is "+string(now.State))))
		}
		return now.State == types.ImageStateAvailable, err
	})
	snapshots := val.Where(snapshotsIn(now.BlockDeviceMappings), func(id string) bool { return id != "" })
	if err == nil && len(snapshots) > 0 {
		_, err = createTags.Call(j.Ctx, j.Site, &ec2.CreateTagsInput{Resources: snapshots, Tags: finalTags(j.Snapshot)})
	}
	return err
}

func imageScript(i instance, name string) []kind.Command {
	if name == "" {
		return nil
	}
	until := func(query, id string) kind.Command {
		return "gone " + kind.Query(query, &graph.Resource{Key: graph.Key{ID: id}})
	}
	var commands []kind.Command
	if i.stopsForImage() {
		const unstopped = "ec2 describe-instances --instance-ids {id} --query Reservations[].Instances[?State.Name!='stopped'][].InstanceId"
		commands = append(commands, kind.CommandFor(stopInstances.Operation, &ec2.StopInstancesInput{InstanceIds: val.One(i.InstanceId)}),
			until(unstopped, val.Str(i.InstanceId)))
	}
	// A script never learns the snapshots' ids, so they are tagged at creation.
	in := imageRequest(i, name)
	in.TagSpecifications = append(in.TagSpecifications,
		types.TagSpecification{ResourceType: types.ResourceTypeSnapshot, Tags: finalTags(name)})
	// The query also prints "waiting" while the image is not listed yet.
	const unfinished = "ec2 describe-images --owners self --filters Name=name,Values={id} " +
		"--query [Images[?State=='available']][?length(@)==`0`].to_string('waiting')"
	return append(commands, kind.CommandFor(createImage.Operation, in), until(unfinished, name))
}

// findFinalImage returns the id of the newest final image that can be launched.
func findFinalImage(j *kind.Job) (*string, error) {
	if j.Snapshot == "" {
		return nil, errors.New("no final image of it was taken")
	}
	all, err := finalImages(j)
	if err != nil {
		return nil, err
	}
	usable := val.Where(all, func(one types.Image) bool { return one.State == types.ImageStateAvailable })
	if len(usable) == 0 {
		return nil, errors.New("its final image, " + text.Clean(j.Snapshot) + ", has been deregistered or disabled")
	}
	byAge := func(a, b types.Image) int { return val.Time(a.CreationDate).Compare(val.Time(b.CreationDate)) }
	return slices.MaxFunc(usable, byAge).ImageId, nil
}
