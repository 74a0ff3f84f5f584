package ec2

import (
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	bin "github.com/aws/aws-sdk-go-v2/service/rbin/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// volumeKeyActions are the permissions that the caller needs for EC2 to use a volume's customer managed key.
var volumeKeyActions = []string{"kms:CreateGrant", "kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKeyWithoutPlaintext",
	"kms:ReEncryptFrom", "kms:ReEncryptTo"}

// volumeDiffers lists the fields that may differ in a copy. Most record how the volume was first created.
var volumeDiffers = []string{"SnapshotId", "SourceVolumeId", "FastRestored", "VolumeInitializationRate", "VolumeArn", "Attachments.State",
	"RetentionDays"}

var restoreVolume = kind.Restore[volume]{
	Needs: readRetention(bin.ResourceTypeEbsVolume, func(v *volume, days int32) { v.RetentionDays = days }),
	// Optional, because an earlier release's IAM policy lacks this read. The copy then gets the cautious default.
	WithSnapshot: kind.Optional(kind.Get((*ec2.Client).DescribeVolumeAttribute,
		func(v volume) *ec2.DescribeVolumeAttributeInput {
			in := ec2.DescribeVolumeAttributeInput{VolumeId: v.VolumeId, Attribute: types.VolumeAttributeNameAutoEnableIO}
			return val.When(!v.goesWithInstance(), in)
		},
		func(v *volume, out *ec2.DescribeVolumeAttributeOutput) {
			v.AutoEnableIO = val.Of(val.Of(out.AutoEnableIO).Value)
		})),
	Calls: kind.Writes(
		kind.NewWrite(makeVolume, nil, api.For((*ec2.Client).RestoreVolumeFromRecycleBin), api.For((*ec2.Client).DescribeSnapshots),
			api.For((*ec2.Client).CreateVolume)),
		kind.NewWrite(awaitVolume, nil, api.For((*ec2.Client).DescribeVolumes)),
		kind.Do((*ec2.Client).ModifyVolumeAttribute, func(v volume) *ec2.ModifyVolumeAttributeInput {
			return val.When(v.AutoEnableIO, ec2.ModifyVolumeAttributeInput{VolumeId: v.VolumeId, AutoEnableIO: flag(true)})
		}),
	),
}

// makeVolume restores the volume from Recycle Bin if it can, and otherwise creates a copy from the final snapshot.
func makeVolume(j *kind.Job, v *volume) error {
	if v.RetentionDays > 0 {
		_, err := api.Call(j.Ctx, j.Site, (*ec2.Client).RestoreVolumeFromRecycleBin, &ec2.RestoreVolumeFromRecycleBinInput{VolumeId: v.VolumeId})
		if !errors.Is(err, graph.ErrGone) || j.Snapshot == "" {
			return leftTheBin(err)
		}
	}
	err := findFinalSnapshot(j, v)
	if err != nil {
		return err
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateVolume, &ec2.CreateVolumeInput{
		SnapshotId: v.FinalSnapshotId, AvailabilityZone: v.AvailabilityZone, OutpostArn: v.OutpostArn, Size: v.Size,
		VolumeType: v.VolumeType, Iops: v.provisionedIOPS(), Throughput: v.provisionedThroughput(), TrimOnAttach: v.TrimOnAttach,
		MultiAttachEnabled: val.When(val.Of(v.MultiAttachEnabled), true), Encrypted: val.When(val.Of(v.Encrypted), true), KmsKeyId: v.KmsKeyId,
	})
	if err == nil {
		v.VolumeId, v.CreateTime, v.Attachments = out.VolumeId, out.CreateTime, nil
	}
	return err
}

// awaitVolume waits for a new volume. EC2 checks the KMS key only after it has replied, and deletes the volume if it cannot use the key.
func awaitVolume(j *kind.Job, v *volume) error {
	const lag = time.Minute // how long EC2 may take to list a new volume
	began := time.Now()
	return kind.Wait{For: "it to become available", Patience: time.Hour}.Until(j, func() (bool, error) {
		in := &ec2.DescribeVolumesInput{Filters: filter("volume-id", val.Str(v.VolumeId))}
		out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeVolumes, in)
		now, listed := val.Index(val.Of(out).Volumes, func(now types.Volume) *string { return now.VolumeId })[val.Str(v.VolumeId)]
		arrived := now.State == types.VolumeStateAvailable || now.State == types.VolumeStateInUse
		late := !arrived && (!listed || now.State != types.VolumeStateCreating) && time.Since(began) > lag
		if err == nil && (now.State == types.VolumeStateError || late) {
			err = errors.New("AWS took the call, and the volume failed, as one does if the caller may not use its key; " +
				"keep its final snapshot, and make a volume from that")
		}
		return arrived, err
	})
}
