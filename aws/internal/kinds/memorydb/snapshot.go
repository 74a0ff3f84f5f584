package memorydb

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type snapshot = types.Snapshot

// Automatic snapshots are not listed, since they are deleted with their cluster.
var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "memorydb-snapshot", Noun: "MemoryDB snapshot", Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "memorydb:snapshot", Terraform: "aws_memorydb_snapshot"},
	List:  kind.List[snapshot]((*memorydb.Client).DescribeSnapshots, &memorydb.DescribeSnapshotsInput{}),
	Tags:  tags,
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.Name, d.ARN, d.Gone = val.Str(s.Name), val.Str(s.Name), val.Str(s.ARN), val.Str(s.Source) == "automated"
		d.State(val.Str(s.Status), "deleted", "deleting")
		d.Data = "a backup of " + val.Str(val.Of(s.ClusterConfiguration).Name)
	},
	Price: kind.Unpriced[snapshot], // AWS gives the size only as text
	Links: kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*memorydb.Client).DeleteSnapshot, func(s snapshot) *memorydb.DeleteSnapshotInput {
		return &memorydb.DeleteSnapshotInput{SnapshotName: s.Name}
	}),
	Retag: retag,
	Watch: "memorydb describe-snapshots --snapshot-name {id} --query Snapshots[].Name",
})
