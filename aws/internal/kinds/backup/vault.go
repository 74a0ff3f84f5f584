package backup

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/backup"
	"github.com/aws/aws-sdk-go-v2/service/backup/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type vault = types.BackupVaultListMember

var vaults = kind.List[vault]((*backup.Client).ListBackupVaults, &backup.ListBackupVaultsInput{})

var _ = kind.Register(kind.Spec[vault]{
	Kind: graph.Kind{Name: "backup-vault", Noun: "backup vault", Indexed: true},
	Known: kind.Known{ARNs: "backup:backup-vault", Terraform: "aws_backup_vault aws_backup_logically_air_gapped_vault",
		Stack: "AWS::Backup::BackupVault"},
	List: vaults,
	Tags: tags,
	Describe: func(d *kind.Draft, v vault) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(v.BackupVaultName), val.Str(v.BackupVaultName), val.Str(v.BackupVaultArn), val.Of(v.CreationDate)
		d.Gone, d.Default = strings.HasPrefix(d.ID, efsPrefix), d.ID == "Default"
		d.Fact("recovery points", strconv.FormatInt(v.NumberOfRecoveryPoints, 10))
		if v.NumberOfRecoveryPoints == 0 {
			d.Suspect("it is empty, and no plan writes to it", "another account or region may copy backups into it")
		}
	},
	Price: kind.Free[vault],
	Links: kind.EncryptedWith("EncryptionKeyArn", func(v vault) *string { return v.EncryptionKeyArn }),
	Delete: kind.Do((*backup.Client).DeleteBackupVault, func(v vault) *backup.DeleteBackupVaultInput {
		return &backup.DeleteBackupVaultInput{BackupVaultName: v.BackupVaultName}
	}),
	Retag: retag,
})
