package ec2

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	bin "github.com/aws/aws-sdk-go-v2/service/rbin/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type snapshot struct {
	types.Snapshot
	VolumeGone bool
	Lock       types.LockState
	SharedWith []types.CreateVolumePermission

	LockExpiresOn *time.Time
	RetentionDays int32 // in Recycle Bin

	// sharingIsDue makes a scan read which accounts the snapshot is shared with. sharingRead means that it did.
	sharingIsDue, sharingRead bool
	// apart means that it was listed with only a few others. alone means that its volume is known to have no other snapshot.
	apart, alone bool
}

var (
	// Without an owner, EC2 lists every public snapshot.
	ownSnapshots = kind.List[types.Snapshot]((*ec2.Client).DescribeSnapshots,
		&ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, MaxResults: page})
	snapshotLocks = kind.List[types.LockedSnapshotsInfo]((*ec2.Client).DescribeLockedSnapshots,
		&ec2.DescribeLockedSnapshotsInput{MaxResults: page})
)

var _ = kind.Register(kind.Spec[snapshot]{
	Kind: graph.Kind{Name: "snapshot", Noun: "snapshot", Supports: true, Backup: true, Indexed: true,
		Differs: []string{"VolumeGone", "Progress", "RetentionDays"}},
	Known: kind.Known{IDs: "snap", ARNs: "ec2:snapshot", Terraform: "aws_ebs_snapshot aws_ebs_snapshot_copy aws_ebs_snapshot_import"},
	List:  kind.NewSource(listSnapshots, ownSnapshots.Origin, snapshotLocks.Origin, volumes.Origin),
	Find:  kind.Filtered("snapshot-id", func(s snapshot) *string { return s.SnapshotId }, ownSnapshots.Origin),
	Stub: func(reference string) (snapshot, bool) {
		id, ok := idIn(reference, "snap-")
		return snapshot{Snapshot: types.Snapshot{SnapshotId: id}}, ok
	},
	Tags:     kind.TagsInline,
	Retag:    retag,
	Details:  kind.Details(readSharing(func(s snapshot) bool { return s.sharingIsDue }), kind.Evidence("siblings", readSiblings)),
	Late:     readSharing(func(s snapshot) bool { return !s.sharingIsDue }),
	Describe: describeSnapshot,
	// AWS writes the description: "Created by CreateImage(i-…) for ami-…".
	Provenance: []string{"VolumeId", "Description"},
	Price:      snapshot.price,
	Billed: kind.Billed(kind.AtMostGB("EBS:SnapshotUsage"), kind.AtMostGB("EBS:SnapshotArchiveStorage"),
		kind.Traffic("EBS:SnapshotArchiveRetrieval"), kind.Traffic("EBS:SnapshotArchiveEarlyDelete"), kind.Traffic("EBS:directAPI*")),
	Links: kind.EncryptedWith("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Unprotect: kind.Do((*ec2.Client).UnlockSnapshot, func(s snapshot) *ec2.UnlockSnapshotInput {
		return &ec2.UnlockSnapshotInput{SnapshotId: s.SnapshotId}
	}),
	Delete: kind.Do((*ec2.Client).DeleteSnapshot, func(s snapshot) *ec2.DeleteSnapshotInput {
		return &ec2.DeleteSnapshotInput{SnapshotId: s.SnapshotId}
	}),
	Restore: kind.Restore[snapshot]{
		Rejudged: true,
		Needs: readRetention(bin.ResourceTypeEbsSnapshot, func(s *snapshot, days int32) {
			s.RetentionDays = val.Of(val.When(s.OutpostArn == nil, days)) // Recycle Bin keeps nothing on an Outpost
		}),
		Calls: kind.Writes(
			fromBin((*ec2.Client).RestoreSnapshotFromRecycleBin, func(s snapshot) *ec2.RestoreSnapshotFromRecycleBinInput {
				return &ec2.RestoreSnapshotFromRecycleBinInput{SnapshotId: s.SnapshotId}
			}),
			// An image can be restored only after its snapshots have left Recycle Bin.
			kind.Await(kind.Wait{For: "it to leave Recycle Bin", Patience: 30 * time.Minute}, (*ec2.Client).DescribeSnapshots,
				func(_ *kind.Job, s snapshot) *ec2.DescribeSnapshotsInput {
					return &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: filter("snapshot-id", val.Str(s.SnapshotId))}
				},
				func(s *snapshot, out *ec2.DescribeSnapshotsOutput) (bool, error) {
					now, listed := val.Index(out.Snapshots, func(now types.Snapshot) *string { return now.SnapshotId })[val.Str(s.SnapshotId)]
					return listed && now.State != types.SnapshotStateRecoverable && now.State != types.SnapshotStateRecovering, nil
				}),
			lockSnapshot),
	},
	Mend: kind.Mend[snapshot]{Protect: lockSnapshot},
})

// lockSnapshot restores a lock with its original expiry. It always uses governance mode, since nobody can remove a compliance lock.
var lockSnapshot = kind.Do((*ec2.Client).LockSnapshot, func(s snapshot) *ec2.LockSnapshotInput {
	in := ec2.LockSnapshotInput{SnapshotId: s.SnapshotId, LockMode: types.LockModeGovernance, ExpirationDate: s.LockExpiresOn}
	left := time.Until(val.Of(s.LockExpiresOn))
	if left < 24*time.Hour { // the minimum lock duration is one day
		in.ExpirationDate, in.LockDuration = nil, new(int32(1))
	}
	return val.When(left > 0, in)
})

// fewCandidates limits how many apparently abandoned snapshots a scan checks with a call each. Beyond that they are only suspects.
const fewCandidates = 100

// listSnapshots reads snapshot locks and source volumes only if the region has a snapshot.
func listSnapshots(l *kind.Look) ([]snapshot, error) {
	found, err := kind.Fetch(l, ownSnapshots)
	if len(found) == 0 {
		return nil, err
	}
	locks, lockErr := kind.Fetch(l, snapshotLocks)
	lockOf := val.Index(locks, func(lock types.LockedSnapshotsInfo) *string { return lock.SnapshotId })
	sources, volumeErr := volumesBehind(l, found) // on an error, no snapshot is called an orphan
	exists := val.Index(sources, func(v types.Volume) *string { return v.VolumeId })
	all := val.Map(found, func(s types.Snapshot) snapshot {
		gone := volumeErr == nil && exists[val.Str(s.VolumeId)].VolumeId == nil
		lock := lockOf[val.Str(s.SnapshotId)]
		apart := l.Narrowed(ownSnapshots.Origin) && len(found) <= fewApart
		return snapshot{Snapshot: s, VolumeGone: gone, Lock: lock.LockState, LockExpiresOn: lock.LockExpiresOn, apart: apart}
	})
	if l.Focus == nil && len(val.Where(all, snapshot.lostItsVolume)) <= fewCandidates {
		for i := range all {
			all[i].sharingIsDue = all[i].lostItsVolume()
		}
	}
	return all, cmp.Or(err, lockErr)
}

func volumesBehind(l *kind.Look, found []types.Snapshot) ([]types.Volume, error) {
	if !l.Narrowed(ownSnapshots.Origin) {
		return kind.Fetch(l, volumes)
	}
	ids := val.Map(found, func(s types.Snapshot) string { return val.Str(s.VolumeId) })
	return kind.FetchWhere(l, volumes, "volume-id", ids)
}

func readSharing(wanted func(snapshot) bool) kind.Detail[snapshot] {
	return kind.Get((*ec2.Client).DescribeSnapshotAttribute,
		func(s snapshot) *ec2.DescribeSnapshotAttributeInput {
			return val.When(wanted(s), ec2.DescribeSnapshotAttributeInput{
				SnapshotId: s.SnapshotId, Attribute: types.SnapshotAttributeNameCreateVolumePermission,
			})
		},
		func(s *snapshot, out *ec2.DescribeSnapshotAttributeOutput) {
			s.SharedWith, s.sharingRead = out.CreateVolumePermissions, true
		})
}

// namesItsVolume is false for an import or a copy that names vol-ffffffff, which never existed.
func (s snapshot) namesItsVolume() bool {
	return val.Str(s.VolumeId) != "vol-ffffffff" && val.Str(s.VolumeId) != ""
}

func (s snapshot) lostItsVolume() bool { return s.VolumeGone && s.namesItsVolume() }

func (s snapshot) isCopy() bool {
	return s.TransferType != "" || strings.Contains(val.Str(s.Description), "Copied ")
}

func describeSnapshot(d *kind.Draft, s snapshot) {
	d.ID, d.Created = val.Str(s.SnapshotId), val.Of(s.StartTime)
	d.ARN = "arn:" + d.Site.Account.Partition + ":ec2:" + d.Region + "::snapshot/" + d.ID
	size := fmt.Sprintf("%d GiB", val.Of(s.VolumeSize))
	d.Data = "a copy of a volume of " + size
	d.Fact("size", size)
	d.Fact("status", string(s.State))
	d.Owner(s.OwnerId)
	if s.namesItsVolume() && !s.isCopy() {
		d.BackupOf(ref.Volume, val.Str(s.VolumeId))
	}
	holdIfBackup(d)
	describeOnlyRetention(d, s.RetentionDays)
	switch s.Lock {
	case types.LockStateGovernance, types.LockStateComplianceCooloff:
		d.Protection = "a snapshot lock"
	case types.LockStateCompliance:
		d.Locked = "it is locked in compliance mode"
	}
	if len(s.SharedWith) > 0 {
		d.Breaks = "it is shared, so other accounts may make volumes from it"
		return
	}
	if !s.lostItsVolume() {
		return
	}
	d.Orphan("its volume, " + val.Str(s.VolumeId) + ", is gone, and no image is made of it")
	d.OrphanRule.Brief = "its volume is gone"
	doubtIfScheduled(d)
	switch {
	case s.isCopy():
		d.Doubt("it is a copy, and the volume id of a copy means nothing")
	case !s.sharingRead:
		d.Doubt("it may be shared with other accounts; that is read when it is named")
	}
}
