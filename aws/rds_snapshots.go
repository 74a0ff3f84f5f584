package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/graph"
)

// dbBackup describes either sort of snapshot. An automated one goes with its database, and is not listed.
func (d *draft) dbBackup(sort, status, source, key *string) {
	d.Name, d.gone = d.ID, str(sort) == "automated"
	d.state(str(status), "deleted", "deleting")
	d.Data = "a backup of " + str(source)
	if str(sort) == "awsbackup" {
		d.Locked = "AWS Backup manages it; delete its recovery point there"
	}
	d.lockedBy("KmsKeyId", key)
}

var _ = register(kind[types.DBSnapshot]{
	Kind: graph.Kind{Name: "db-snapshot", Noun: "database snapshot", Indexed: true, Deadline: 30 * time.Minute, Touches: words("db-option-group kms-key")},
	List: list[types.DBSnapshot]((*rds.Client).DescribeDBSnapshots, &rds.DescribeDBSnapshotsInput{MaxRecords: rdsPage}),
	Find: ask((*rds.Client).DescribeDBSnapshots,
		func(s types.DBSnapshot) *rds.DescribeDBSnapshotsInput {
			return &rds.DescribeDBSnapshotsInput{DBSnapshotIdentifier: s.DBSnapshotIdentifier}
		},
		func(_ types.DBSnapshot, out *rds.DescribeDBSnapshotsOutput) []types.DBSnapshot {
			return out.DBSnapshots
		}),
	Describe: func(d *draft, s types.DBSnapshot) {
		d.ID, d.ARN, d.Created = str(s.DBSnapshotIdentifier), str(s.DBSnapshotArn), val(s.SnapshotCreateTime)
		d.Monthly = priceDBBackup * float64(val(s.AllocatedStorage))
		d.dbBackup(s.SnapshotType, s.Status, s.DBInstanceIdentifier, s.KmsKeyId)
		d.blocks("db-option-group", "{a} needs {b} in order to be restored", "OptionGroupName", str(s.OptionGroupName)).code(dbOptionsInUse).guard()
	},
	Delete: writes(do((*rds.Client).DeleteDBSnapshot, func(s types.DBSnapshot) *rds.DeleteDBSnapshotInput {
		return &rds.DeleteDBSnapshotInput{DBSnapshotIdentifier: s.DBSnapshotIdentifier}
	})),
	Watch: "rds describe-db-snapshots --db-snapshot-identifier {id} --query DBSnapshots[].DBSnapshotIdentifier",
})

var _ = register(kind[types.DBClusterSnapshot]{
	Kind: graph.Kind{Name: "db-cluster-snapshot", Noun: "cluster snapshot", Indexed: true, Deadline: 30 * time.Minute, Touches: words("kms-key")},
	List: list[types.DBClusterSnapshot]((*rds.Client).DescribeDBClusterSnapshots, &rds.DescribeDBClusterSnapshotsInput{MaxRecords: rdsPage}),
	Find: ask((*rds.Client).DescribeDBClusterSnapshots,
		func(s types.DBClusterSnapshot) *rds.DescribeDBClusterSnapshotsInput {
			return &rds.DescribeDBClusterSnapshotsInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}
		},
		func(_ types.DBClusterSnapshot, out *rds.DescribeDBClusterSnapshotsOutput) []types.DBClusterSnapshot {
			return out.DBClusterSnapshots
		}),
	Describe: func(d *draft, s types.DBClusterSnapshot) {
		d.ID, d.ARN, d.Created = str(s.DBClusterSnapshotIdentifier), str(s.DBClusterSnapshotArn), val(s.SnapshotCreateTime)
		d.Monthly = priceClusterBackup * float64(val(s.AllocatedStorage))
		d.dbBackup(s.SnapshotType, s.Status, s.DBClusterIdentifier, s.KmsKeyId)
	},
	Delete: writes(do((*rds.Client).DeleteDBClusterSnapshot, func(s types.DBClusterSnapshot) *rds.DeleteDBClusterSnapshotInput {
		return &rds.DeleteDBClusterSnapshotInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}
	})),
	Watch: "rds describe-db-cluster-snapshots --db-cluster-snapshot-identifier {id} --query DBClusterSnapshots[].DBClusterSnapshotIdentifier",
})
