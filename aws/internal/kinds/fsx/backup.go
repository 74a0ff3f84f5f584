package fsx

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceBackup = 0.05 // for one GiB

type backup struct {
	types.Backup
	SourceGone bool
}

// Automatic backups are not listed, since they are deleted with their file system.
var _ = kind.Register(kind.Spec[backup]{
	Kind:    graph.Kind{Name: "fsx-backup", Noun: "FSx backup", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known:   kind.Known{ARNs: "fsx:backup", Terraform: "aws_fsx_backup"},
	List:    kind.ListWrapped[backup]((*fsx.Client).DescribeBackups, &fsx.DescribeBackupsInput{}),
	Tags:    kind.TagsInline,
	Secrets: []string{"FsxAdminPassword", "AdministrativeActions"},
	Details: kind.IfAbout(ref.FSxBackup, kind.NewDetail(findSource)),
	// What it was taken of, as that was then.
	Provenance: []string{"FileSystem", "Volume", "SourceBackupId"},
	Describe: func(d *kind.Draft, b backup) {
		d.ID, d.ARN, d.Created, d.Gone = val.Str(b.BackupId), val.Str(b.ResourceARN), val.Of(b.CreationTime), b.Type == types.BackupTypeAutomatic
		d.State(string(b.Lifecycle), "DELETED", "")
		d.Data = "a backup of " + cmp.Or(val.Str(val.Of(b.Volume).Name), val.Str(val.Of(b.FileSystem).FileSystemId), "a file system")
		d.BackupOf(ref.FSxFileSystem, val.Str(val.Of(b.FileSystem).FileSystemId))
		if b.Volume != nil {
			d.BackupOf(ref.FSxVolume, val.Str(b.Volume.VolumeId))
		}
		if b.SourceBackupId != nil {
			d.Family.Name = "" // AWS does not say how old a copy's data is
		}
		if b.SourceGone {
			d.Suspect("what it is a backup of is gone", "it may be the last copy of that data")
		}
		if b.Type == types.BackupTypeAwsBackup {
			d.Locked = "AWS Backup manages it; delete its recovery point there"
		}
	},
	Price: func(b backup) kind.Cost {
		if b.SizeInBytes == nil {
			return kind.ChargedUnread("BackupUsage*")
		}
		source := cmp.Or(val.Str(val.Of(b.Volume).VolumeId), val.Str(val.Of(b.FileSystem).FileSystemId))
		return kind.Charged("BackupUsage*", val.GiB(*b.SizeInBytes), priceBackup).SharedBy(source)
	},
	Billed: kind.Billed(kind.AtMostGB("BackupUsage*")),
	Links:  kind.LockedBy("KmsKeyId", func(b backup) *string { return b.KmsKeyId }),
	Delete: kind.Do((*fsx.Client).DeleteBackup, func(b backup) *fsx.DeleteBackupInput { return &fsx.DeleteBackupInput{BackupId: b.BackupId} }),
	Retag:  retag,
})

// findSource leaves alone a copy from another region, where its source is.
func findSource(l *kind.Look, b *backup) error {
	switch {
	case cmp.Or(val.Str(b.SourceBackupRegion), l.Region) != l.Region:
	case b.Volume != nil:
		b.SourceGone = kind.Vanished(l, ref.FSxVolume, val.Str(b.Volume.VolumeId))
	default:
		b.SourceGone = kind.Vanished(l, ref.FSxFileSystem, val.Str(val.Of(b.FileSystem).FileSystemId))
	}
	return nil
}
