package elasticache

import (
	"cmp"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceBackup = 0.085 // for one GiB

type snapshot struct {
	types.Snapshot
	SourceGone bool
}

// Automatic snapshots are not listed, since they are deleted with their cache.
var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "cache-snapshot", Noun: "cache snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "elasticache:snapshot"},
	List: kind.ListWrapped[snapshot]((*elasticache.Client).DescribeSnapshots,
		&elasticache.DescribeSnapshotsInput{MaxRecords: new(int32(50))}),
	Tags: tags,
	Details: kind.IfAbout(ref.CacheSnapshot, kind.NewDetail(func(l *kind.Look, s *snapshot) error {
		if s.ReplicationGroupId != nil {
			s.SourceGone = kind.Vanished(l, ref.CacheReplicationGroup, *s.ReplicationGroupId)
		} else {
			s.SourceGone = kind.Vanished(l, ref.CacheCluster, val.Str(s.CacheClusterId))
		}
		return nil
	})),
	// The cache that it was taken of.
	Provenance: []string{"CacheClusterId", "ReplicationGroupId", "VpcId"},
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.Name, d.ARN = val.Str(s.SnapshotName), val.Str(s.SnapshotName), val.Str(s.ARN)
		d.Gone = val.Str(s.SnapshotSource) == "automated"
		d.State(val.Str(s.SnapshotStatus), "deleted", "deleting")
		describeBackup(d, cmp.Or(val.Str(s.ReplicationGroupId), val.Str(s.CacheClusterId)), s.SourceGone)
		d.BackupOf(ref.CacheCluster, val.Str(s.CacheClusterId))
		if s.ReplicationGroupId != nil {
			d.BackupOf(ref.CacheReplicationGroup, *s.ReplicationGroupId)
		}
		d.Fact("engine", val.Str(s.Engine))
		if len(s.NodeSnapshots) > 0 {
			d.Created = val.Of(s.NodeSnapshots[0].SnapshotCreateTime)
		}
	},
	Price:  kind.Unpriced[snapshot], // AWS gives the size only as text
	Billed: kind.Billed(kind.Uncounted("ElastiCache:BackupUsage")),
	Links:  kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*elasticache.Client).DeleteSnapshot, func(s snapshot) *elasticache.DeleteSnapshotInput {
		return &elasticache.DeleteSnapshotInput{SnapshotName: s.SnapshotName}
	}),
	Retag: retag,
	Watch: "elasticache describe-snapshots --snapshot-name {id} --query Snapshots[].SnapshotName",
})

func describeBackup(d *kind.Draft, source string, gone bool) {
	d.Data = "a backup of " + source
	if gone {
		d.Suspect("its cache, "+source+", is gone", "it may be the last copy of that data")
	}
}

type serverlessSnapshot struct {
	types.ServerlessCacheSnapshot
	SourceGone bool
}

func (s serverlessSnapshot) source() string {
	return val.Str(val.Of(s.ServerlessCacheConfiguration).ServerlessCacheName)
}

var _ = kind.Register(kind.Spec[serverlessSnapshot]{
	Kind: graph.Kind{Name: "serverless-cache-snapshot", Noun: "serverless cache snapshot", Backup: true, Indexed: true,
		Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "elasticache:serverlesscachesnapshot"},
	List: kind.ListWrapped[serverlessSnapshot]((*elasticache.Client).DescribeServerlessCacheSnapshots,
		&elasticache.DescribeServerlessCacheSnapshotsInput{}),
	Tags: tags,
	Details: kind.IfAbout(ref.ServerlessCacheSnapshot, kind.NewDetail(func(l *kind.Look, s *serverlessSnapshot) error {
		s.SourceGone = kind.Vanished(l, ref.ServerlessCache, s.source())
		return nil
	})),
	// The cache that it was taken of.
	Provenance: []string{"ServerlessCacheName"},
	Describe: func(d *kind.Draft, s serverlessSnapshot) {
		d.ID, d.Name = val.Str(s.ServerlessCacheSnapshotName), val.Str(s.ServerlessCacheSnapshotName)
		d.ARN, d.Created, d.Gone = val.Str(s.ARN), val.Of(s.CreateTime), val.Str(s.SnapshotType) == "automated"
		d.State(val.Str(s.Status), "deleted", "deleting")
		describeBackup(d, s.source(), s.SourceGone)
		d.BackupOf(ref.ServerlessCache, s.source())
	},
	Price: func(s serverlessSnapshot) kind.Cost {
		bytes, err := strconv.ParseInt(val.Str(s.BytesUsedForCache), 10, 64)
		return kind.Cost{USD: priceBackup * val.GiB(bytes), Unknown: err != nil}
	},
	Billed: kind.Billed(kind.Uncounted("*BackupUsage*")),
	Links:  kind.LockedBy("KmsKeyId", func(s serverlessSnapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*elasticache.Client).DeleteServerlessCacheSnapshot,
		func(s serverlessSnapshot) *elasticache.DeleteServerlessCacheSnapshotInput {
			return &elasticache.DeleteServerlessCacheSnapshotInput{ServerlessCacheSnapshotName: s.ServerlessCacheSnapshotName}
		}),
	Retag: retag,
	Watch: "elasticache describe-serverless-cache-snapshots --serverless-cache-snapshot-name {id} --query ServerlessCacheSnapshots[].ARN",
})
