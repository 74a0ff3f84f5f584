package memorydb

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type snapshot struct {
	types.Snapshot
	SourceGone bool
}

func (s snapshot) source() *string { return val.Of(s.ClusterConfiguration).Name }

// Automatic snapshots are not listed, since they are deleted with their cluster.
var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "memorydb-snapshot", Noun: "MemoryDB snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "memorydb:snapshot", Terraform: "aws_memorydb_snapshot"},
	List:  kind.ListWrapped[snapshot]((*memorydb.Client).DescribeSnapshots, &memorydb.DescribeSnapshotsInput{}),
	Tags:  tags,
	Details: datastore.FindSource(listedClusters,
		func(s snapshot, c types.Cluster) bool { return val.Str(s.source()) == val.Str(c.Name) },
		func(s *snapshot, gone bool) { s.SourceGone = gone }),
	Provenance: []string{"ClusterConfiguration"},
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.Name, d.ARN, d.Gone = val.Str(s.Name), val.Str(s.Name), val.Str(s.ARN), val.Str(s.Source) == "automated"
		d.State(val.Str(s.Status), "deleted", "deleting")
		d.Data = "a backup of " + val.Str(s.source())
		d.BackupOf(ref.MemoryDBCluster, val.Str(s.source()))
		if s.SourceGone {
			datastore.SourceIsGone(d, "cluster", s.source())
		}
	},
	Price:  kind.Unpriced[snapshot], // AWS gives the size only as text
	Billed: kind.Billed(kind.Uncounted("*Snapshot*")),
	Links:  kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*memorydb.Client).DeleteSnapshot, func(s snapshot) *memorydb.DeleteSnapshotInput {
		return &memorydb.DeleteSnapshotInput{SnapshotName: s.Name}
	}),
	Retag: retag,
	Watch: "memorydb describe-snapshots --snapshot-name {id} --query Snapshots[].Name",
})
