package fsx

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceBackup = 0.05 // for one GiB

type backup = types.Backup

// Automatic backups are not listed, since they are deleted with their file system.
var _ = kind.Register(kind.Spec[backup]{
	Kind:    graph.Kind{Name: "fsx-backup", Noun: "FSx backup", Indexed: true, Deadline: 30 * time.Minute},
	Known:   kind.Known{ARNs: "fsx:backup", Terraform: "aws_fsx_backup"},
	List:    kind.List[backup]((*fsx.Client).DescribeBackups, &fsx.DescribeBackupsInput{}),
	Tags:    kind.TagsInline,
	Secrets: []string{"FsxAdminPassword", "AdministrativeActions"},
	Describe: func(d *kind.Draft, b backup) {
		d.ID, d.ARN, d.Created, d.Gone = val.Str(b.BackupId), val.Str(b.ResourceARN), val.Of(b.CreationTime), b.Type == types.BackupTypeAutomatic
		d.State(string(b.Lifecycle), "DELETED", "")
		d.Data = "a backup of " + cmp.Or(val.Str(val.Of(b.Volume).Name), val.Str(val.Of(b.FileSystem).FileSystemId), "a file system")
		if b.Type == types.BackupTypeAwsBackup {
			d.Locked = "AWS Backup manages it; delete its recovery point there"
		}
	},
	Price: func(b backup) kind.Cost {
		return kind.Cost{USD: priceBackup * val.GiB(val.Of(b.SizeInBytes)), Unknown: b.SizeInBytes == nil}
	},
	Links:  kind.LockedBy("KmsKeyId", func(b backup) *string { return b.KmsKeyId }),
	Delete: kind.Do((*fsx.Client).DeleteBackup, func(b backup) *fsx.DeleteBackupInput { return &fsx.DeleteBackupInput{BackupId: b.BackupId} }),
	Retag:  retag,
})
