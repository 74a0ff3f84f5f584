package elasticache

import (
	"cmp"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceBackup = 0.085 // for one GiB

type snapshot = types.Snapshot

// Automatic snapshots are not listed, since they are deleted with their cache.
var _ = kind.Register(kind.Spec[snapshot]{
	Kind:  graph.Kind{Name: "cache-snapshot", Noun: "cache snapshot", Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "elasticache:snapshot"},
	List:  kind.List[snapshot]((*elasticache.Client).DescribeSnapshots, &elasticache.DescribeSnapshotsInput{MaxRecords: new(int32(50))}),
	Tags:  tags,
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.Name, d.ARN = val.Str(s.SnapshotName), val.Str(s.SnapshotName), val.Str(s.ARN)
		d.Gone = val.Str(s.SnapshotSource) == "automated"
		d.State(val.Str(s.SnapshotStatus), "deleted", "deleting")
		d.Data = "a backup of " + cmp.Or(val.Str(s.ReplicationGroupId), val.Str(s.CacheClusterId))
		d.Fact("engine", val.Str(s.Engine))
		if len(s.NodeSnapshots) > 0 {
			d.Created = val.Of(s.NodeSnapshots[0].SnapshotCreateTime)
		}
	},
	Price: kind.Unpriced[snapshot], // AWS gives the size only as text
	Links: kind.LockedBy("KmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*elasticache.Client).DeleteSnapshot, func(s snapshot) *elasticache.DeleteSnapshotInput {
		return &elasticache.DeleteSnapshotInput{SnapshotName: s.SnapshotName}
	}),
	Retag: retag,
	Watch: "elasticache describe-snapshots --snapshot-name {id} --query Snapshots[].SnapshotName",
})

type serverlessSnapshot = types.ServerlessCacheSnapshot

var _ = kind.Register(kind.Spec[serverlessSnapshot]{
	Kind:  graph.Kind{Name: "serverless-cache-snapshot", Noun: "serverless cache snapshot", Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "elasticache:serverlesscachesnapshot"},
	List: kind.List[serverlessSnapshot]((*elasticache.Client).DescribeServerlessCacheSnapshots,
		&elasticache.DescribeServerlessCacheSnapshotsInput{}),
	Tags: tags,
	Describe: func(d *kind.Draft, s serverlessSnapshot) {
		d.ID, d.Name = val.Str(s.ServerlessCacheSnapshotName), val.Str(s.ServerlessCacheSnapshotName)
		d.ARN, d.Created, d.Gone = val.Str(s.ARN), val.Of(s.CreateTime), val.Str(s.SnapshotType) == "automated"
		d.State(val.Str(s.Status), "deleted", "deleting")
		d.Data = "a backup of " + val.Str(val.Of(s.ServerlessCacheConfiguration).ServerlessCacheName)
	},
	Price: func(s serverlessSnapshot) kind.Cost {
		bytes, err := strconv.ParseInt(val.Str(s.BytesUsedForCache), 10, 64)
		return kind.Cost{USD: priceBackup * val.GiB(bytes), Unknown: err != nil}
	},
	Links: kind.LockedBy("KmsKeyId", func(s serverlessSnapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*elasticache.Client).DeleteServerlessCacheSnapshot,
		func(s serverlessSnapshot) *elasticache.DeleteServerlessCacheSnapshotInput {
			return &elasticache.DeleteServerlessCacheSnapshotInput{ServerlessCacheSnapshotName: s.ServerlessCacheSnapshotName}
		}),
	Retag: retag,
	Watch: "elasticache describe-serverless-cache-snapshots --serverless-cache-snapshot-name {id} --query ServerlessCacheSnapshots[].ARN",
})
