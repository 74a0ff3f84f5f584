package dynamodb

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type backup struct {
	types.BackupSummary
	KMSMasterKeyArn *string
	TableGone       bool
}

const (
	priceBackup   = 0.10 // for one GiB; not checked against AWS's price list
	backupStorage = "TimedBackupStorage-ByteHrs"
)

var _ = kind.Register(kind.Spec[backup]{
	Kind:  graph.Kind{Name: "dynamodb-backup", Noun: "DynamoDB backup", Rare: true, Backup: true, Deadline: 10 * time.Minute},
	Known: kind.Known{ARNs: "dynamodb:table/*/backup/*"},
	List:  kind.ListWrapped[backup]((*dynamodb.Client).ListBackups, &dynamodb.ListBackupsInput{BackupType: types.BackupTypeFilterAll}),
	Tags:  kind.NoTags,
	Details: kind.IfAbout(ref.DynamoDBBackup, datastore.FindSource(tableNames,
		func(b backup, table string) bool { return val.Str(b.TableName) == table },
		func(b *backup, gone bool) { b.TableGone = gone })),
	WhileFew: kind.Evidence("keys", kind.IfAbout(ref.KMSKey, kind.Get((*dynamodb.Client).DescribeBackup,
		func(b backup) *dynamodb.DescribeBackupInput {
			return &dynamodb.DescribeBackupInput{BackupArn: b.BackupArn}
		},
		func(b *backup, out *dynamodb.DescribeBackupOutput) {
			features := val.Of(val.Of(out.BackupDescription).SourceTableFeatureDetails)
			b.KMSMasterKeyArn = val.Of(features.SSEDescription).KMSMasterKeyArn
		})), ref.KMSKey),
	// A backup does not need its table, whose name is also in the backup's ARN, and often in its name.
	Provenance: []string{"TableName", "TableArn", "TableId", "BackupArn", "BackupName", "SourceTableDetails"},
	Describe:   describeBackup,
	Price: func(b backup) kind.Cost {
		if b.BackupType == types.BackupTypeSystem {
			return kind.Cost{}
		}
		return kind.Charged(backupStorage, val.GiB(val.Of(b.BackupSizeBytes)), priceBackup)
	},
	Billed: kind.Billed(kind.Months(backupStorage, "GB")),
	Links:  kind.LockedBy("SSEDescription", func(b backup) *string { return b.KMSMasterKeyArn }),
	Delete: kind.Do((*dynamodb.Client).DeleteBackup, func(b backup) *dynamodb.DeleteBackupInput {
		return &dynamodb.DeleteBackupInput{BackupArn: b.BackupArn}
	}),
})

func describeBackup(d *kind.Draft, b backup) {
	d.ID, d.ARN, d.Name, d.Created = val.Str(b.BackupArn), val.Str(b.BackupArn), val.Str(b.BackupName), val.Of(b.BackupCreationDateTime)
	d.State(string(b.BackupStatus), "DELETED", "")
	d.Data = "a backup of " + val.Str(b.TableName)
	d.Fact("size", val.Size(val.Of(b.BackupSizeBytes)))
	d.BackupOf(ref.DynamoDBTable, val.Str(b.TableName))
	d.ApartBy(b.TableId)
	switch {
	case b.BackupType == types.BackupTypeSystem:
		d.Locked = "DynamoDB made it when its table was deleted, keeps it for nothing, and lets nobody delete it"
		if b.BackupExpiryDateTime != nil {
			d.Locked += "; it expires by itself on " + b.BackupExpiryDateTime.UTC().Format(time.DateOnly)
		}
		d.Family.Unusable = true // it will expire, so it must spare no older backup
	case b.BackupType == types.BackupTypeAwsBackup:
		d.HeldByBackup()
	case b.TableGone:
		datastore.SourceIsGone(d, "table", b.TableName)
	}
}
