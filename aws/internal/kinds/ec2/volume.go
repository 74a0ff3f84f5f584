package ec2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type volume struct {
	types.Volume
	// FinalSnapshotId is set while the volume is restored.
	FinalSnapshotId *string
	AutoEnableIO    bool
	RetentionDays   int32 // in Recycle Bin
}

var volumes = kind.List[types.Volume]((*ec2.Client).DescribeVolumes,
	&ec2.DescribeVolumesInput{MaxResults: new(int32(500)), IncludeManagedResources: new(true)})

var _ = kind.Register(kind.Spec[volume]{
	Kind: graph.Kind{Name: "volume", Noun: "volume", Supports: true, Indexed: true, Deadline: 15 * time.Minute,
		Snapshot: graph.SnapshotOffered, Reversal: graph.FromSnapshot, Differs: volumeDiffers},
	Known: kind.Known{IDs: "vol", ARNs: "ec2:volume", Terraform: "aws_ebs_volume", Stack: "AWS::EC2::Volume", Words: "ebsvolume"},
	List:  kind.Convert(volumes, func(v types.Volume) volume { return volume{Volume: v} }),
	Find:  kind.Filtered("volume-id", func(v volume) *string { return v.VolumeId }, volumes.Origin),
	Stub: func(reference string) (volume, bool) {
		id, ok := idIn(reference, "vol-")
		return volume{Volume: types.Volume{VolumeId: id}}, ok
	},
	Tags:       kind.TagsInline,
	Retag:      retag,
	Provenance: []string{"SnapshotId", "SourceVolumeId"},
	Describe:   describeVolume,
	Price:      volume.price,
	Billed: kind.Billed(kind.Months("EBS:VolumeUsage*", "GB"), kind.Months("EBS:VolumeP-IOPS*", "IOPS"),
		kind.Uncounted("EBS:VolumeP-Throughput*"), kind.Traffic("EBS:VolumeIOUsage*")),
	Links: kind.All(
		kind.EncryptedWith("KmsKeyId", func(v volume) *string { return v.KmsKeyId }),
		kind.When(volume.goesWithInstance, kind.GoesWith(ref.Instance, "Attachments.DeleteOnTermination", atOnce, volume.instances)),
		kind.When(func(v volume) bool { return !v.goesWithInstance() },
			kind.Refine(kind.BlockedBy(ref.Instance, "Attachments", "{b} is attached to {a}", volume.instances,
				kind.Code("VolumeInUse"), kind.Attaches),
				func(_ *kind.Draft, v volume, link *graph.Link) { link.Firm = v.inUse() }),
			kind.GoesWith(ref.DBInstance, "Tags", time.Minute, customDatabase[volume])),
	),
	Activity: volumeActivity,
	Delete: kind.Writes(takeFinalSnapshot, kind.Do((*ec2.Client).DeleteVolume, func(v volume) *ec2.DeleteVolumeInput {
		return &ec2.DeleteVolumeInput{VolumeId: v.VolumeId}
	})),
	Restore: restoreVolume,
	Mend:    kind.Mend[volume]{Harmless: "the call before the delete only takes a snapshot"},
	Watch:   "ec2 describe-volumes --volume-ids {id} --query Volumes[].VolumeId",
})

func describeVolume(d *kind.Draft, v volume) {
	d.Is(v.VolumeId, "ec2", "volume/")
	size := fmt.Sprintf("%d GiB", val.Of(v.Size))
	d.Created, d.Data = val.Of(v.CreateTime), size
	d.State(string(v.State), "deleted", "deleting")
	d.Fact("size", size)
	d.Fact("type", string(v.VolumeType))
	d.Fact("attached_to", strings.Join(v.instances(), " "))
	if v.goesWithInstance() {
		d.Note("its %s are deleted with the instance, as its delete-on-termination flag says, and are lost unless that gets a final image", size)
		d.Data = ""
		return
	}
	describeRetention(d, v.RetentionDays)
	if len(v.Attachments) == 0 && v.State != types.VolumeStateInUse {
		d.Orphan("it is attached to nothing")
	}
	if customDatabase(v)[0] == "" {
		holdIfOperated(d, v.Operator)
	}
	for _, a := range val.Where(v.Attachments, func(a types.VolumeAttachment) bool { return val.Str(a.InstanceId) == "" }) {
		service := cmp.Or(val.Str(a.InstanceOwningService), "an AWS service")
		holder := cmp.Or(val.Str(a.AssociatedResource), service)
		d.HeldBy(holder, "service", "it is attached to "+holder+", which "+service+" runs",
			kind.ByHand("stop that, and "+service+" detaches the volume"))
	}
}

func (v volume) instances() []string {
	return val.Map(v.Attachments, func(a types.VolumeAttachment) string { return val.Str(a.InstanceId) })
}

// inUse is also true while the volume is detaching: AWS refuses to delete it then, and a detach can get stuck.
func (v volume) inUse() bool { return v.State != types.VolumeStateAvailable }

func (v volume) goesWithInstance() bool {
	return len(v.Attachments) == 1 && val.Of(v.Attachments[0].DeleteOnTermination) && val.Str(v.Attachments[0].InstanceId) != ""
}

// provisionedIOPS is nil for volume types whose IOPS cannot be chosen, such as gp2. AWS returns a figure but rejects it in a create.
func (v volume) provisionedIOPS() *int32 {
	if !slices.Contains([]types.VolumeType{types.VolumeTypeGp3, types.VolumeTypeIo1, types.VolumeTypeIo2}, v.VolumeType) {
		return nil
	}
	return v.Iops
}

func (v volume) provisionedThroughput() *int32 {
	if v.VolumeType != types.VolumeTypeGp3 {
		return nil
	}
	return v.Throughput
}

func volumeActivity(r *graph.Resource, v volume) kind.Gauge {
	boots := func(a types.VolumeAttachment) bool {
		return slices.Contains([]string{"/dev/xvda", "/dev/sda1"}, val.Str(a.Device))
	}
	if v.goesWithInstance() || slices.ContainsFunc(v.Attachments, boots) {
		return kind.Gauge{Unmeasured: "it is judged with its instance, whose own system reads and writes all the time"}
	}
	detached := len(v.Attachments) == 0
	return kind.Gauge{Namespace: "AWS/EBS", Dimensions: map[string]string{"VolumeId": r.ID}, Metrics: []kind.Metric{
		{Name: "VolumeReadOps", Noun: "read", SilentWhenIdle: detached},
		{Name: "VolumeWriteOps", Noun: "write", SilentWhenIdle: detached},
	}}
}

func finalSnapshotsOf(v volume, name string) *ec2.DescribeSnapshotsInput {
	filters := append(filter("volume-id", val.Str(v.VolumeId)), filter("tag:"+graph.FinalSnapshotTag, name)...)
	return val.When(name != "", ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: filters})
}

// newest returns the latest snapshot. A retried delete may have taken two with the same name.
func newest(all []types.Snapshot) types.Snapshot {
	if len(all) == 0 {
		return types.Snapshot{}
	}
	return slices.MaxFunc(all, func(a, b types.Snapshot) int { return val.Of(a.StartTime).Compare(val.Of(b.StartTime)) })
}

var takeFinalSnapshot = kind.Writes(
	// A snapshot of a volume that is still attached would lack its last writes.
	kind.Await(kind.Wait{For: "it to be detached"}, (*ec2.Client).DescribeVolumes,
		func(j *kind.Job, v volume) *ec2.DescribeVolumesInput {
			return val.When(j.Snapshot != "", ec2.DescribeVolumesInput{VolumeIds: val.One(v.VolumeId)})
		},
		func(v *volume, out *ec2.DescribeVolumesOutput) (bool, error) {
			attached := func(now types.Volume) bool {
				return val.Str(now.VolumeId) == val.Str(v.VolumeId) && now.State == types.VolumeStateInUse
			}
			if slices.ContainsFunc(out.Volumes, attached) {
				return false, api.Answered(api.For((*ec2.Client).DeleteVolume).Operation, "VolumeInUse", val.Str(v.VolumeId)+" is still attached")
			}
			return true, nil
		}),
	kind.NewWrite(snapshotAndWait, snapshotScript, api.For((*ec2.Client).CreateSnapshot), api.For((*ec2.Client).DescribeSnapshots)),
)

func snapshotRequest(v volume, name string) *ec2.CreateSnapshotInput {
	return &ec2.CreateSnapshotInput{VolumeId: v.VolumeId, Description: new("Final snapshot of " + val.Str(v.VolumeId)),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeSnapshot, Tags: finalTags(name)}}}
}

// snapshotAndWait takes the final snapshot and waits until it completes. A snapshot that fails after the delete cannot be taken again.
func snapshotAndWait(j *kind.Job, v *volume) error {
	if j.Snapshot == "" {
		return nil
	}
	made, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateSnapshot, snapshotRequest(*v, j.Snapshot))
	if err != nil {
		// A delete treats "not found" as success, but here it could refer to something else, such as the volume's KMS key.
		return fmt.Errorf("its final snapshot could not be taken: %w", withoutGone(err))
	}
	return kind.Wait{For: "its final snapshot", Patience: 12 * time.Hour}.Until(j, func() (bool, error) {
		in := &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: filter("snapshot-id", val.Str(made.SnapshotId))}
		out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeSnapshots, in)
		if err != nil {
			return false, api.UnlessGone(err) // AWS may not show it yet
		}
		now := val.Index(out.Snapshots, func(s types.Snapshot) *string { return s.SnapshotId })[val.Str(made.SnapshotId)]
		if now.State == types.SnapshotStateError {
			return false, errors.New("its final snapshot failed, so it is not deleted: " + text.Clean(val.Str(now.StateMessage)))
		}
		return now.State == types.SnapshotStateCompleted, nil
	})
}

func withoutGone(err error) error {
	if errors.Is(err, graph.ErrGone) {
		return errors.New(err.Error())
	}
	return err
}

func snapshotScript(v volume, name string) []kind.Command {
	if name == "" {
		return nil
	}
	unfinished := "ec2 describe-snapshots --owner-ids self --filters Name=tag:" + graph.FinalSnapshotTag + ",Values={id} " +
		"--query Snapshots[?State!='completed'].SnapshotId"
	return []kind.Command{
		kind.CommandFor(api.For((*ec2.Client).CreateSnapshot).Operation, snapshotRequest(v, name)),
		"gone " + kind.Query(unfinished, &graph.Resource{Key: graph.Key{ID: name}}),
	}
}

func findFinalSnapshot(j *kind.Job, v *volume) error {
	in := finalSnapshotsOf(*v, j.Snapshot)
	if in == nil {
		return errors.New("no final snapshot of it was taken")
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeSnapshots, in)
	if err != nil {
		return err
	}
	usable := val.Where(out.Snapshots, func(s types.Snapshot) bool {
		return val.Str(s.VolumeId) == val.Str(v.VolumeId) && s.State == types.SnapshotStateCompleted
	})
	v.FinalSnapshotId = newest(usable).SnapshotId
	if v.FinalSnapshotId == nil {
		return errors.New("its final snapshot, " + text.Clean(j.Snapshot) + ", has been deleted")
	}
	return nil
}
