package backup

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/backup"
	"github.com/aws/aws-sdk-go-v2/service/backup/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type point struct {
	types.RecoveryPointByBackupVault
	VaultLocked bool
	SourceGone  bool // what it is a backup of no longer exists, and it never expires
}

var points = kind.ContentsOf(vaults, vault.name, (*backup.Client).ListRecoveryPointsByBackupVault,
	func(v vault) *backup.ListRecoveryPointsByBackupVaultInput {
		return val.When(v.NumberOfRecoveryPoints > 0,
			backup.ListRecoveryPointsByBackupVaultInput{BackupVaultName: v.BackupVaultName, MaxResults: new(int32(1000))})
	},
	func(v vault, out *backup.ListRecoveryPointsByBackupVaultOutput) []point {
		return val.Map(out.RecoveryPoints, func(p types.RecoveryPointByBackupVault) point {
			return point{RecoveryPointByBackupVault: p, VaultLocked: val.Of(v.Locked)}
		})
	})

var _ = kind.Register(kind.Spec[point]{
	Kind: graph.Kind{Name: "recovery-point", Noun: "recovery point", Backup: true, Indexed: true, Wait: 30 * time.Second,
		Deadline: time.Hour},
	Known: kind.Known{ARNs: "backup:recovery-point"},
	List:  points.Source,
	Find: kind.Under(vaults, func(p point) vault {
		listed := types.BackupVaultListMember{BackupVaultName: p.BackupVaultName, Locked: &p.VaultLocked, NumberOfRecoveryPoints: 1}
		return vault{BackupVaultListMember: listed}
	}),
	Tags:    tags,
	Details: kind.IfAbout(ref.RecoveryPoint, kind.NewDetail(findSource)),
	// A backup needs neither its source nor the plan that took it.
	Provenance: []string{"ResourceArn", "ResourceName", "SourceBackupVaultArn", "CreatedBy", "StatusMessage"},
	Describe:   describePoint,
	// A recovery point stored as a snapshot is priced there. Other prices are unknown: they vary by service and tier, and blocks are shared.
	Price: func(p point) kind.Cost { return kind.Cost{Unknown: p.storedIn() == "backup"} },
	Billed: kind.Billed(kind.Uncounted("*Storage-ByteHrs-*"), kind.Traffic("*Restore-*"), kind.Traffic("*EarlyDelete*"),
		kind.Traffic("CrossRegion-*")),
	Links: kind.All(
		kind.Blocks(ref.BackupVault, "BackupVaultName", "{a} is in {b}", func(p point) []string { return val.Strs(p.BackupVaultName) },
			kind.Code(refused)),
		// Without the role, AWS answers a delete with success and keeps the recovery point as EXPIRED.
		kind.RunsUnder("IamRoleArn", func(p point) []string { return val.Strs(p.IamRoleArn) }),
		kind.LockedBy("EncryptionKeyArn", func(p point) *string { return p.EncryptionKeyArn }),
		kind.Manages(ref.Snapshot, "RecoveryPointArn", storedAs("ec2", "snapshot/")),
		kind.Manages(ref.Image, "RecoveryPointArn", storedAs("ec2", "image/")),
		kind.Manages(ref.DBSnapshot, "RecoveryPointArn", storedAs("rds", "snapshot:")),
		kind.Manages(ref.DBClusterSnapshot, "RecoveryPointArn", storedAs("rds", "cluster-snapshot:")),
		kind.Manages(ref.DynamoDBBackup, "RecoveryPointArn", func(p point) []string {
			return val.One(val.When(p.storedIn() == "dynamodb", val.Str(p.RecoveryPointArn)))
		}),
	),
	Delete: kind.Do((*backup.Client).DeleteRecoveryPoint, func(p point) *backup.DeleteRecoveryPointInput {
		return &backup.DeleteRecoveryPointInput{BackupVaultName: p.BackupVaultName, RecoveryPointArn: p.RecoveryPointArn}
	}),
	Watch: "backup describe-recovery-point --backup-vault-name {BackupVaultName} --recovery-point-arn {RecoveryPointArn} --query Status",
})

func describePoint(d *kind.Draft, p point) {
	// A recovery point may have a snapshot's ARN. That ARN must still resolve to the snapshot, so the id includes the vault.
	d.ID, d.Created = val.Str(p.BackupVaultName)+","+val.Str(p.RecoveryPointArn), val.Of(p.CreationDate)
	if p.storedIn() == "backup" {
		d.ARN = val.Str(p.RecoveryPointArn)
	}
	source := cmp.Or(val.Str(p.ResourceName), val.Tail(val.Str(p.ResourceArn), ":"))
	d.Name, d.Data = source+" on "+d.Created.UTC().Format(time.DateOnly), "a backup of "+source
	d.State(string(p.Status), "", "DELETING")
	d.BackupOf("", val.Str(p.ResourceArn))
	// Each vault has a family of its own, since a copy in a second vault is there in case the first is lost.
	if p.ResourceArn != nil {
		d.Family.Name = *p.ResourceArn + " in " + val.Str(p.BackupVaultName)
	}
	d.Fact("type", val.Str(p.ResourceType))
	if p.BackupSizeInBytes != nil {
		d.Fact("size", val.Size(*p.BackupSizeInBytes))
	}
	expires := val.Of(p.CalculatedLifecycle).DeleteAt
	switch {
	case strings.HasPrefix(val.Str(p.BackupVaultName), efsPrefix):
		d.Locked = "it is an automatic backup of EFS, whose vault's policy forbids deleting it"
		if expires != nil {
			d.Locked += "; it expires by itself on " + expires.UTC().Format(time.DateOnly)
		}
	case p.Status == types.RecoveryPointStatusExpired:
		d.Failed = cmp.Or(val.Str(p.StatusMessage), "it has expired, and AWS Backup could not delete it under its role")
	case p.VaultLocked && expires == nil:
		d.Locked = "its vault is locked"
	case p.VaultLocked && time.Until(*expires) > 0:
		d.Locked = "its vault is locked until it expires, on " + expires.UTC().Format(time.DateOnly)
	}
	switch {
	case p.SourceGone:
		d.Suspect("it never expires, and "+source+" is gone", "it may be the last copy of that data")
	case p.Status != types.RecoveryPointStatusExpired:
		d.Working = "AWS Backup retains it"
	}
}

// findSource leaves alone a recovery point that will expire, and a copy from another account or region.
func findSource(l *kind.Look, p *point) error {
	source := val.Str(p.ResourceArn)
	arn, _ := names.ParseARN(source)
	here := arn.Account == l.Account.ID && arn.Region == l.Region
	p.SourceGone = here && val.Of(p.CalculatedLifecycle).DeleteAt == nil && kind.Vanished(l, ref.Kind(names.KindOf(source)), source)
	return nil
}

// storedIn returns the service in the recovery point's ARN, such as "ec2" for an EBS snapshot.
func (p point) storedIn() string {
	arn, _ := names.ParseARN(val.Str(p.RecoveryPointArn))
	return arn.Service
}

// storedAs returns the id of the snapshot or image in which a recovery point is stored.
func storedAs(service, prefix string) func(point) []string {
	return func(p point) []string {
		arn, _ := names.ParseARN(val.Str(p.RecoveryPointArn))
		id, is := strings.CutPrefix(arn.Resource, prefix)
		return val.One(val.When(is && arn.Service == service, id))
	}
}
