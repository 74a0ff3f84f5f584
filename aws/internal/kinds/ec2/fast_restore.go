package ec2

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// fastRestore is the setting of one snapshot in one zone.
type fastRestore struct {
	types.DescribeFastSnapshotRestoreSuccessItem
	OfOthers bool // an account that the snapshot is shared with has enabled it
}

// priceFastRestore has not been checked against AWS's price list.
const priceFastRestore = 0.75 * price.HoursAMonth

var fastRestores = kind.List[types.DescribeFastSnapshotRestoreSuccessItem]((*ec2.Client).DescribeFastSnapshotRestores,
	&ec2.DescribeFastSnapshotRestoresInput{MaxResults: new(int32(200))})

var _ = kind.Register(kind.Spec[fastRestore]{
	Kind: graph.Kind{Name: "fast-snapshot-restore", Noun: "fast snapshot restore", Verb: "disable", Rare: true, Wait: 30 * time.Second,
		Deadline: 30 * time.Minute},
	Known: kind.Known{Terraform: "aws_ebs_fast_snapshot_restore"},
	List: kind.Derive(fastRestores, func(l *kind.Look, all []types.DescribeFastSnapshotRestoreSuccessItem) []fastRestore {
		return val.Map(all, func(f types.DescribeFastSnapshotRestoreSuccessItem) fastRestore {
			return fastRestore{f, isOthers(f.OwnerId, l.Account.ID)}
		})
	}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, f fastRestore) {
		zone, snapshot := val.Str(f.AvailabilityZone), val.Str(f.SnapshotId)
		d.ID, d.Name, d.Created = zone+","+snapshot, "of "+snapshot+" in "+zone, val.Of(f.EnablingTime)
		d.State(string(f.State), "disabled", "disabling")
		// Each account has its own setting, which ends with the snapshot.
		d.Gone = d.Gone || f.OfOthers
		d.Fact("zone", zone)
		d.Working = "someone pays to make volumes from " + snapshot + " quickly"
	},
	Price:  kind.Flat[fastRestore](priceFastRestore),
	Billed: kind.Billed(kind.Hours("EBS:FastSnapshotRestore", "")),
	Links:  kind.PartOf(ref.Snapshot, "SnapshotId", func(f fastRestore) []string { return val.Strs(f.SnapshotId) }),
	Delete: kind.DoAll((*ec2.Client).DisableFastSnapshotRestores, func(f fastRestore, _ string) []ec2.DisableFastSnapshotRestoresInput {
		return []ec2.DisableFastSnapshotRestoresInput{{SourceSnapshotIds: val.One(f.SnapshotId), AvailabilityZones: val.One(f.AvailabilityZone)}}
	}, notDisabled),
	Watch: "ec2 describe-fast-snapshot-restores --filters Name=snapshot-id,Values={SnapshotId} " +
		"--query FastSnapshotRestores[?AvailabilityZone=='{AvailabilityZone}'&&State!='disabled'].SnapshotId",
})

// notDisabled reads the failure that EC2 reports inside a successful reply.
func notDisabled(out *ec2.DisableFastSnapshotRestoresOutput) (code, message string) {
	if len(out.Unsuccessful) == 0 {
		return "", ""
	}
	var failure types.DisableFastSnapshotRestoreStateError
	if inZones := out.Unsuccessful[0].FastSnapshotRestoreStateErrors; len(inZones) > 0 {
		failure = val.Of(inZones[0].Error)
	}
	return cmp.Or(val.Str(failure.Code), "Unsuccessful"), val.Str(failure.Message)
}
