package aws

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

// madeByBackup holds what AWS Backup made: EC2 refuses to delete a recovery point.
func (d *draft) madeByBackup() {
	if _, ok := d.Tags["aws:backup:source-resource"]; ok {
		d.heldBy("AWS Backup", "service", "it is a recovery point of AWS Backup; delete it from its vault")
	}
}

type machineImage struct {
	types.Image
	LaunchPermissions []types.LaunchPermission
}

// Without an owner, EC2 lists every public image and snapshot.
var machineImages = listBy((*ec2.Client).DescribeImages,
	&ec2.DescribeImagesInput{Owners: []string{"self"}, IncludeDisabled: new(true), IncludeDeprecated: new(true), MaxResults: ec2Page},
	func(out *ec2.DescribeImagesOutput) []machineImage {
		return mapped(out.Images, func(i types.Image) machineImage { return machineImage{Image: i} })
	})

var _ = register(kind[machineImage]{
	Kind: graph.Kind{Name: "image", Noun: "image", Verb: "deregister", Indexed: true, Touches: words("snapshot")},
	List: machineImages,
	Find: filtered("image-id", func(i machineImage) *string { return i.ImageId }, machineImages.origin),
	Late: details(get((*ec2.Client).DescribeImageAttribute,
		func(i machineImage) *ec2.DescribeImageAttributeInput {
			return &ec2.DescribeImageAttributeInput{ImageId: i.ImageId, Attribute: types.ImageAttributeNameLaunchPermission}
		},
		func(i *machineImage, out *ec2.DescribeImageAttributeOutput) {
			i.LaunchPermissions = out.LaunchPermissions
		})),
	Describe: func(d *draft, i machineImage) {
		d.ID, d.Name, d.Created = str(i.ImageId), str(i.Name), timeIn(i.CreationDate)
		d.ARN, d.Data = "arn:"+d.site.Partition+":ec2:"+d.Region+"::image/"+d.ID, "a machine image, whose id cannot be had again"
		d.state(string(i.State), "deregistered", "")
		d.madeByBackup()
		switch protection := str(i.DeregistrationProtection); {
		case protection == "enabled-with-cooldown", strings.HasPrefix(protection, "disabled-until"):
			d.heldBy(d.ID, "protection", "its deregistration protection ("+protection+") lasts for 24 hours after it is turned off")
		case strings.HasPrefix(protection, "enabled"):
			d.Protection = "deregistrationProtection"
		}
		if val(i.Public) || len(i.LaunchPermissions) > 0 {
			d.Breaks = "it is shared, so other accounts may launch from it"
		} else {
			d.idle("no instance, launch template or launch configuration names it")
		}
		for _, device := range i.BlockDeviceMappings {
			d.blocks("snapshot", "{a} is made of {b}", "BlockDeviceMappings", str(val(device.Ebs).SnapshotId)).code("InvalidSnapshot.InUse")
		}
	},
	Unprotect: writes(do((*ec2.Client).DisableImageDeregistrationProtection, func(i machineImage) *ec2.DisableImageDeregistrationProtectionInput {
		return &ec2.DisableImageDeregistrationProtectionInput{ImageId: i.ImageId}
	})),
	Delete: writes(do((*ec2.Client).DeregisterImage, func(i machineImage) *ec2.DeregisterImageInput { return &ec2.DeregisterImageInput{ImageId: i.ImageId} })),
})

type volumeSnapshot struct {
	types.Snapshot
	VolumeGone bool
	Lock       types.LockState
}

var (
	ownSnapshots  = list[types.Snapshot]((*ec2.Client).DescribeSnapshots, &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, MaxResults: ec2Page})
	snapshotLocks = list[types.LockedSnapshotsInfo]((*ec2.Client).DescribeLockedSnapshots, &ec2.DescribeLockedSnapshotsInput{MaxResults: ec2Page})
)

// volumeSnapshots reads the locks and the volumes only where there is a snapshot to judge by them, and not in a poll.
var volumeSnapshots = newSource(func(l *look) ([]volumeSnapshot, error) {
	all, err := ownSnapshots.get(l)
	if _, polling := l.filters[ownSnapshots.origin]; polling || len(all) == 0 {
		return mapped(all, func(s types.Snapshot) volumeSnapshot { return volumeSnapshot{Snapshot: s} }), err
	}
	locks, lockErr := snapshotLocks.get(l)
	lockOf := map[string]types.LockState{}
	for _, lock := range locks {
		lockOf[str(lock.SnapshotId)] = lock.LockState
	}
	sources, volumeErr := volumes.get(l) // without them, no snapshot is called an orphan
	exists := map[string]bool{}
	for _, v := range sources {
		exists[str(v.VolumeId)] = true
	}
	return mapped(all, func(s types.Snapshot) volumeSnapshot {
		return volumeSnapshot{s, volumeErr == nil && !exists[str(s.VolumeId)], lockOf[str(s.SnapshotId)]}
	}), firstOf(err, lockErr)
}, ownSnapshots.actions, snapshotLocks.actions, volumes.actions)

// copiedVolume stands in for the volume of a snapshot that was copied or imported.
const copiedVolume = "vol-ffffffff"

var _ = register(kind[volumeSnapshot]{
	Kind: graph.Kind{Name: "snapshot", Noun: "snapshot", Indexed: true, Touches: words("kms-key")},
	List: volumeSnapshots,
	Find: filtered("snapshot-id", func(s volumeSnapshot) *string { return s.SnapshotId }, ownSnapshots.origin),
	Describe: func(d *draft, s volumeSnapshot) {
		d.ID, d.Created = str(s.SnapshotId), val(s.StartTime)
		d.ARN, d.Data = "arn:"+d.site.Partition+":ec2:"+d.Region+"::snapshot/"+d.ID, fmt.Sprintf("a copy of a volume of %d GiB", val(s.VolumeSize))
		// Snapshots of one volume share blocks, so this is an upper bound.
		gib := cmp.Or(float64(val(s.FullSnapshotSizeInBytes))/(1<<30), float64(val(s.VolumeSize)))
		if d.Monthly = gib * priceEBSSnapshot; s.StorageTier == types.StorageTierArchive {
			d.Monthly = gib * priceArchivedSnapshot
		}
		d.owner(s.OwnerId)
		d.madeByBackup()
		d.uses("kms-key", "{a} is encrypted with {b}", "KmsKeyId", str(s.KmsKeyId))
		switch s.Lock {
		case types.LockStateGovernance, types.LockStateComplianceCooloff:
			d.Protection = "a snapshot lock"
		case types.LockStateCompliance:
			d.Locked = "it is locked in compliance mode"
		}
		if volume := str(s.VolumeId); s.VolumeGone && volume != copiedVolume && volume != "" {
			d.idle("its volume, " + volume + ", is gone, and no image is made of it")
		}
	},
	Unprotect: writes(do((*ec2.Client).UnlockSnapshot, func(s volumeSnapshot) *ec2.UnlockSnapshotInput {
		return &ec2.UnlockSnapshotInput{SnapshotId: s.SnapshotId}
	})),
	Delete: writes(do((*ec2.Client).DeleteSnapshot, func(s volumeSnapshot) *ec2.DeleteSnapshotInput {
		return &ec2.DeleteSnapshotInput{SnapshotId: s.SnapshotId}
	})),
})

var _ = register(kind[types.PlacementGroup]{
	Kind: graph.Kind{Name: "placement-group", Noun: "placement group", Indexed: true, Deadline: 5 * time.Minute},
	List: list[types.PlacementGroup]((*ec2.Client).DescribePlacementGroups, &ec2.DescribePlacementGroupsInput{}),
	Describe: func(d *draft, g types.PlacementGroup) {
		d.is(g.GroupName, "ec2", "placement-group/")
		d.Name, d.Version, d.ARN = d.ID, str(g.GroupId), cmp.Or(str(g.GroupArn), d.ARN)
		if part := strings.Split(d.ARN, ":"); len(part) > 4 {
			d.owner(&part[4])
		}
		d.alias(str(g.GroupId))
		d.state(string(g.State), "deleted", "deleting")
		d.idle("no instance is in it, and nothing names it")
	},
	Delete: writes(do((*ec2.Client).DeletePlacementGroup, func(g types.PlacementGroup) *ec2.DeletePlacementGroupInput {
		return &ec2.DeletePlacementGroupInput{GroupName: g.GroupName}
	})),
})
