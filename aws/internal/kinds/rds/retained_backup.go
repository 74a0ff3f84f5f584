package rds

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// describeRetained describes automated backups that outlived their database. A live database's backups are deleted with it, and not listed.
func describeRetained(d *kind.Draft, arn, status *string, of ref.Kind, source *string) {
	d.ID, d.ARN, d.Name = val.Str(arn), val.Str(arn), "of "+val.Str(source)
	d.State(val.Str(status), "active creating", "deleting")
	d.Data = "the automated backups of " + val.Str(source)
	d.BackupOf(of, val.Str(source))
	if !d.Deleting && val.Str(status) != "retained" {
		d.Locked = "it is being replicated from another region; stop that first"
	}
	if val.Str(status) == "retained" {
		d.Suspect("the database "+val.Str(source)+" no longer backs up to it", "it may be the last copy of that data")
	}
}

type retained = types.DBInstanceAutomatedBackup

var _ = kind.Register(kind.Spec[retained]{
	Kind:  graph.Kind{Name: "db-retained-backup", Noun: "retained backup", Backup: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "rds:auto-backup", Terraform: "aws_db_instance_automated_backups_replication"},
	List: kind.List[retained]((*rds.Client).DescribeDBInstanceAutomatedBackups,
		&rds.DescribeDBInstanceAutomatedBackupsInput{MaxRecords: page}),
	Tags:       kind.TagsInline,
	Provenance: []string{"DBInstanceArn", "DBInstanceIdentifier", "DbiResourceId", "VpcId"},
	Describe: func(d *kind.Draft, b retained) {
		describeRetained(d, b.DBInstanceAutomatedBackupsArn, b.Status, ref.DBInstance, b.DBInstanceIdentifier)
		d.Fact("size", datastore.GiB(b.AllocatedStorage))
	},
	Price:  func(b retained) kind.Cost { return kind.Cost{USD: priceBackup * float64(val.Of(b.AllocatedStorage))} },
	Billed: kind.Billed(kind.Uncounted(backups)),
	Links: kind.All(
		kind.LockedBy("KmsKeyId", func(b retained) *string { return b.KmsKeyId }),
		needsOptions(func(b retained) *string { return b.OptionGroupName }),
	),
	Delete: kind.Do((*rds.Client).DeleteDBInstanceAutomatedBackup, func(b retained) *rds.DeleteDBInstanceAutomatedBackupInput {
		return &rds.DeleteDBInstanceAutomatedBackupInput{DBInstanceAutomatedBackupsArn: b.DBInstanceAutomatedBackupsArn}
	}),
	Retag: retag,
})

type clusterRetained = types.DBClusterAutomatedBackup

var _ = kind.Register(kind.Spec[clusterRetained]{
	Kind:  graph.Kind{Name: "db-cluster-retained-backup", Noun: "retained cluster backup", Backup: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "rds:cluster-auto-backup"},
	List: kind.List[clusterRetained]((*rds.Client).DescribeDBClusterAutomatedBackups,
		&rds.DescribeDBClusterAutomatedBackupsInput{MaxRecords: page}),
	Tags:       kind.TagsInline,
	Provenance: []string{"DBClusterArn", "DBClusterIdentifier", "DbClusterResourceId", "VpcId"},
	Describe: func(d *kind.Draft, b clusterRetained) {
		describeRetained(d, b.DBClusterAutomatedBackupsArn, b.Status, ref.DBCluster, b.DBClusterIdentifier)
	},
	Price:  kind.Unpriced[clusterRetained],
	Billed: kind.Billed(kind.Uncounted(auroraBackups), kind.Uncounted(backups)),
	Links:  kind.LockedBy("KmsKeyId", func(b clusterRetained) *string { return b.KmsKeyId }),
	Delete: kind.Do((*rds.Client).DeleteDBClusterAutomatedBackup, func(b clusterRetained) *rds.DeleteDBClusterAutomatedBackupInput {
		return &rds.DeleteDBClusterAutomatedBackupInput{DbClusterResourceId: b.DbClusterResourceId}
	}),
	Retag: retag,
})
