package sim

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const snapshotTime = 20 * time.Second

// serveSnapshots models a volume's final snapshot, and the volume that is made from it. A snapshot's name is its volume's id.
func (a *Account) serveSnapshots() {
	serve(a, a.createSnapshot)
	serve(a, a.describeSnapshots)
	serve(a, a.createVolume)
	serve(a, func(in *ec2.DeleteSnapshotInput) (*ec2.DeleteSnapshotOutput, error) {
		return nil, a.destroy(kSnapshot, in.SnapshotId, nil)
	})
}

func (a *Account) createSnapshot(in *ec2.CreateSnapshotInput) (*ec2.CreateSnapshotOutput, error) {
	volume, err := a.live(kVolume, in.VolumeId)
	if err != nil {
		return nil, err
	}
	r := &resource{kind: kSnapshot, name: volume.id, note: text(in.Description), size: volume.size, state: "pending"}
	a.create(r, specifiedTags(in.TagSpecifications))
	a.after(snapshotTime, func() { r.state = "completed" })
	return &ec2.CreateSnapshotOutput{SnapshotId: r.ref(), VolumeId: volume.ref(), State: types.SnapshotStatePending}, nil
}

func (a *Account) describeSnapshots(in *ec2.DescribeSnapshotsInput) (*ec2.DescribeSnapshotsOutput, error) {
	q := query{in.SnapshotIds, in.Filters, in.NextToken, in.MaxResults}
	rows, next, err := describe(a, kSnapshot, q, func(r *resource) types.Snapshot {
		return types.Snapshot{
			SnapshotId: r.ref(), VolumeId: new(r.name), VolumeSize: new(r.size), Description: new(r.note), OwnerId: new(r.owner),
			State: types.SnapshotState(r.state), StartTime: new(r.created), Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeSnapshotsOutput{Snapshots: rows, NextToken: next}, err
}

func (a *Account) createVolume(in *ec2.CreateVolumeInput) (*ec2.CreateVolumeOutput, error) {
	snapshot, err := a.live(kSnapshot, in.SnapshotId)
	if err != nil {
		return nil, err
	}
	volume := a.once(in.ClientToken, func() *resource {
		return a.create(&resource{kind: kVolume, size: snapshot.size, zone: text(in.AvailabilityZone)}, specifiedTags(in.TagSpecifications))
	})
	return &ec2.CreateVolumeOutput{VolumeId: volume.ref(), CreateTime: new(volume.created)}, nil
}
