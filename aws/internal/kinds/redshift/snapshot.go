package redshift

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/redshift/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const priceBackup = 0.024 // for one GiB

type snapshot struct {
	types.Snapshot
	SourceGone bool
}

// Automated snapshots are not listed, since they are deleted with their cluster.
var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "redshift-snapshot", Noun: "Redshift snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "redshift:snapshot", Terraform: "aws_redshift_cluster_snapshot"},
	List: kind.ListWrapped[snapshot]((*redshift.Client).DescribeClusterSnapshots,
		&redshift.DescribeClusterSnapshotsInput{MaxRecords: page, SnapshotType: new("manual")}),
	Tags: kind.TagsInline,
	Details: datastore.FindSource(listedClusters,
		func(s snapshot, c types.Cluster) bool {
			return val.Str(s.ClusterIdentifier) == val.Str(c.ClusterIdentifier)
		},
		func(s *snapshot, gone bool) { s.SourceGone = gone }),
	Provenance: []string{"ClusterIdentifier", "VpcId"},
	Describe: func(d *kind.Draft, s snapshot) {
		d.Is(s.SnapshotIdentifier, "redshift", "snapshot:"+val.Str(s.ClusterIdentifier)+"/")
		d.Name, d.Created, d.Data = d.ID, val.Of(s.SnapshotCreateTime), "a backup of "+val.Str(s.ClusterIdentifier)
		d.State(val.Str(s.Status), "deleted", "")
		d.Owner(s.OwnerAccount)
		d.BackupOf(ref.RedshiftCluster, val.Str(s.ClusterIdentifier))
		d.ApartBy(s.SourceRegion)
		if s.SourceGone && !datastore.FromElsewhere(d, s.SourceRegion) {
			datastore.SourceIsGone(d, "cluster", s.ClusterIdentifier)
		}
		if accounts := s.guests(); len(accounts) > 0 {
			d.Busy = "its shares with " + text.List(accounts)
			d.Breaks = "it is shared, so " + text.List(accounts) + " may restore from it"
		}
	},
	Price: func(s snapshot) kind.Cost {
		gib := val.Of(s.TotalBackupSizeInMegaBytes) / 1024
		return kind.Charged("Redshift:PaidSnapshots", gib, priceBackup).SharedBy(val.Str(s.ClusterIdentifier))
	},
	Billed: kind.Billed(kind.AtMostGB("Redshift:PaidSnapshots")),
	Links:  kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	// Redshift deletes no shared snapshot.
	Delete: kind.Writes(
		kind.DoEach((*redshift.Client).RevokeSnapshotAccess, func(s snapshot) []redshift.RevokeSnapshotAccessInput {
			return val.Map(s.guests(), func(account string) redshift.RevokeSnapshotAccessInput {
				return redshift.RevokeSnapshotAccessInput{SnapshotIdentifier: s.SnapshotIdentifier,
					SnapshotClusterIdentifier: s.ClusterIdentifier, AccountWithRestoreAccess: &account}
			})
		}),
		kind.Do((*redshift.Client).DeleteClusterSnapshot, func(s snapshot) *redshift.DeleteClusterSnapshotInput {
			return &redshift.DeleteClusterSnapshotInput{SnapshotIdentifier: s.SnapshotIdentifier, SnapshotClusterIdentifier: s.ClusterIdentifier}
		})),
	Mend:  kind.Mend[snapshot]{Calls: kind.Compared((*redshift.Client).AuthorizeSnapshotAccess, shareAgain)},
	Retag: retag,
})

// guests returns the accounts that may restore from the snapshot. The calls know AWS Support only by its alias.
func (s snapshot) guests() []string {
	return val.Map(s.AccountsWithRestoreAccess, func(a types.AccountWithRestoreAccess) string {
		return cmp.Or(val.Str(a.AccountAlias), val.Str(a.AccountId))
	})
}

func shareAgain(was, now snapshot) []redshift.AuthorizeSnapshotAccessInput {
	revoked := val.Where(was.guests(), func(account string) bool { return !slices.Contains(now.guests(), account) })
	return val.Map(revoked, func(account string) redshift.AuthorizeSnapshotAccessInput {
		return redshift.AuthorizeSnapshotAccessInput{SnapshotIdentifier: was.SnapshotIdentifier,
			SnapshotClusterIdentifier: was.ClusterIdentifier, AccountWithRestoreAccess: &account}
	})
}
