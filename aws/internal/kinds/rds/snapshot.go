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

// describeBackup describes an instance or cluster snapshot. It skips automated ones, deleted with their database or retained backup.
func describeBackup(d *kind.Draft, sort, status *string, of ref.Kind, source *string) {
	d.Name, d.Gone = d.ID, val.Str(sort) == "automated"
	d.State(val.Str(status), "deleted", "deleting")
	d.Data = "a backup of " + val.Str(source)
	d.BackupOf(of, val.Str(source))
	if val.Str(sort) == "awsbackup" {
		d.Locked = "AWS Backup manages it; delete its recovery point there"
	}
}

func same(a, b *string) bool { return val.Str(a) != "" && val.Str(a) == val.Str(b) }

func needsOptions[T any](name func(T) *string) kind.Links[T] {
	return kind.Blocks(ref.DBOptionGroup, "OptionGroupName", "{a} needs {b} in order to be restored",
		func(backup T) []string { return val.Strs(name(backup)) }, kind.Code(optionsInUse), kind.Boundary)
}

type snapshot struct {
	types.DBSnapshot
	SharedWith []string
	SourceGone bool
}

func snapshotsIn(out *rds.DescribeDBSnapshotsOutput) []snapshot {
	return val.Map(out.DBSnapshots, func(s types.DBSnapshot) snapshot { return snapshot{DBSnapshot: s} })
}

var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "db-snapshot", Noun: "database snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "rds:snapshot", Terraform: "aws_db_snapshot aws_db_snapshot_copy"},
	List:  kind.ListBy((*rds.Client).DescribeDBSnapshots, &rds.DescribeDBSnapshotsInput{MaxRecords: page}, snapshotsIn),
	Find: kind.Ask((*rds.Client).DescribeDBSnapshots,
		func(s snapshot) *rds.DescribeDBSnapshotsInput {
			return &rds.DescribeDBSnapshotsInput{DBSnapshotIdentifier: s.DBSnapshotIdentifier}
		},
		func(_ snapshot, out *rds.DescribeDBSnapshotsOutput) []snapshot { return snapshotsIn(out) }),
	Tags: kind.TagsInline,
	// A database keeps its resource id when it is renamed, and its name when it is restored.
	Details: datastore.FindSource(listedInstances, func(s snapshot, db types.DBInstance) bool {
		return same(s.DBInstanceIdentifier, db.DBInstanceIdentifier) || same(s.DbiResourceId, db.DbiResourceId)
	}, func(s *snapshot, gone bool) { s.SourceGone = gone }),
	Provenance: []string{"DBInstanceIdentifier", "DbiResourceId", "SourceDBSnapshotIdentifier", "VpcId"},
	Late: kind.Get((*rds.Client).DescribeDBSnapshotAttributes,
		func(s snapshot) *rds.DescribeDBSnapshotAttributesInput {
			return val.When(val.Str(s.SnapshotType) == "manual", rds.DescribeDBSnapshotAttributesInput{DBSnapshotIdentifier: s.DBSnapshotIdentifier})
		},
		func(s *snapshot, out *rds.DescribeDBSnapshotAttributesOutput) {
			for _, a := range val.Of(out.DBSnapshotAttributesResult).DBSnapshotAttributes {
				if val.Str(a.AttributeName) == "restore" {
					s.SharedWith = a.AttributeValues
				}
			}
		}),
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.ARN, d.Created = val.Str(s.DBSnapshotIdentifier), val.Str(s.DBSnapshotArn), val.Of(s.SnapshotCreateTime)
		describeBackup(d, s.SnapshotType, s.Status, ref.DBInstance, s.DBInstanceIdentifier)
		d.ApartBy(s.DbiResourceId, s.SourceRegion)
		d.Family.Taken = val.Of(s.OriginalSnapshotCreateTime)
		if s.SourceGone && !datastore.FromElsewhere(d, s.SourceRegion, s.SourceDBSnapshotIdentifier) {
			datastore.SourceIsGone(d, "database", s.DBInstanceIdentifier)
		}
		d.Fact("engine", val.Str(s.Engine))
		d.Fact("size", datastore.GiB(s.AllocatedStorage))
		datastore.SharedWith(d, s.SharedWith)
	},
	Price:  snapshot.price,
	Billed: kind.Billed(kind.AtMostGB(backups)),
	Links: kind.All(
		kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
		needsOptions(func(s snapshot) *string { return s.OptionGroupName }),
	),
	Delete: kind.Do((*rds.Client).DeleteDBSnapshot, func(s snapshot) *rds.DeleteDBSnapshotInput {
		return &rds.DeleteDBSnapshotInput{DBSnapshotIdentifier: s.DBSnapshotIdentifier}
	}),
	Retag: retag,
	Watch: "rds describe-db-snapshots --db-snapshot-identifier {id} --query DBSnapshots[].DBSnapshotIdentifier",
})

type clusterSnapshot struct {
	types.DBClusterSnapshot
	SharedWith []string
	SourceGone bool
}

func clusterSnapshotsIn(out *rds.DescribeDBClusterSnapshotsOutput) []clusterSnapshot {
	return val.Map(out.DBClusterSnapshots, func(s types.DBClusterSnapshot) clusterSnapshot { return clusterSnapshot{DBClusterSnapshot: s} })
}

var _ = kind.Register(kind.Spec[clusterSnapshot]{
	Kind:  graph.Kind{Name: "db-cluster-snapshot", Noun: "cluster snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "rds:cluster-snapshot", Terraform: "aws_db_cluster_snapshot"},
	List:  kind.ListBy((*rds.Client).DescribeDBClusterSnapshots, &rds.DescribeDBClusterSnapshotsInput{MaxRecords: page}, clusterSnapshotsIn),
	Find: kind.Ask((*rds.Client).DescribeDBClusterSnapshots,
		func(s clusterSnapshot) *rds.DescribeDBClusterSnapshotsInput {
			return &rds.DescribeDBClusterSnapshotsInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}
		},
		func(_ clusterSnapshot, out *rds.DescribeDBClusterSnapshotsOutput) []clusterSnapshot {
			return clusterSnapshotsIn(out)
		}),
	Tags: kind.TagsInline,
	Details: datastore.FindSource(clusters, func(s clusterSnapshot, c cluster) bool {
		return same(s.DBClusterIdentifier, c.DBClusterIdentifier) || same(s.DbClusterResourceId, c.DbClusterResourceId)
	}, func(s *clusterSnapshot, gone bool) { s.SourceGone = gone }),
	Provenance: []string{"DBClusterIdentifier", "DbClusterResourceId", "SourceDBClusterSnapshotArn", "VpcId"},
	Late: kind.Get((*rds.Client).DescribeDBClusterSnapshotAttributes,
		func(s clusterSnapshot) *rds.DescribeDBClusterSnapshotAttributesInput {
			in := rds.DescribeDBClusterSnapshotAttributesInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}
			return val.When(val.Str(s.SnapshotType) == "manual", in)
		},
		func(s *clusterSnapshot, out *rds.DescribeDBClusterSnapshotAttributesOutput) {
			for _, a := range val.Of(out.DBClusterSnapshotAttributesResult).DBClusterSnapshotAttributes {
				if val.Str(a.AttributeName) == "restore" {
					s.SharedWith = a.AttributeValues
				}
			}
		}),
	Describe: func(d *kind.Draft, s clusterSnapshot) {
		d.ID, d.ARN, d.Created = val.Str(s.DBClusterSnapshotIdentifier), val.Str(s.DBClusterSnapshotArn), val.Of(s.SnapshotCreateTime)
		describeBackup(d, s.SnapshotType, s.Status, ref.DBCluster, s.DBClusterIdentifier)
		d.ApartBy(s.DbClusterResourceId)
		if s.SourceDBClusterSnapshotArn != nil {
			d.Family.Name = "" // AWS does not say how old a copy's data is
		}
		if s.SourceGone && !datastore.FromElsewhere(d, s.SourceDBClusterSnapshotArn) {
			datastore.SourceIsGone(d, "cluster", s.DBClusterIdentifier)
		}
		d.Fact("engine", val.Str(s.Engine))
		d.Fact("size", datastore.GiB(s.AllocatedStorage))
		datastore.SharedWith(d, s.SharedWith)
	},
	Price:  clusterSnapshot.price,
	Billed: kind.Billed(kind.AtMostGB(auroraBackups), kind.AtMostGB(plainBackups), kind.AtMostGB(backups)),
	Links:  kind.LockedBy("KmsKeyId", func(s clusterSnapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*rds.Client).DeleteDBClusterSnapshot, func(s clusterSnapshot) *rds.DeleteDBClusterSnapshotInput {
		return &rds.DeleteDBClusterSnapshotInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}
	}),
	Retag: retag,
	Watch: "rds describe-db-cluster-snapshots --db-cluster-snapshot-identifier {id} --query DBClusterSnapshots[].DBClusterSnapshotIdentifier",
})
