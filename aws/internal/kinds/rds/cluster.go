package rds

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type cluster = types.DBCluster

var clusters = kind.List[cluster]((*rds.Client).DescribeDBClusters, &rds.DescribeDBClustersInput{MaxRecords: page})

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "db-cluster", Noun: "database cluster", Supports: true, Live: true, Indexed: true,
		Wait: 3 * time.Minute, Deadline: 2 * time.Hour,
		Snapshot: graph.SnapshotDefault, Reversal: graph.FromSnapshot, Restarts: true, Differs: clusterDiffers},
	Known: kind.Known{ARNs: "rds:cluster", Terraform: "aws_rds_cluster aws_docdb_cluster aws_neptune_cluster",
		Stack: "AWS::RDS::DBCluster AWS::DocDB::DBCluster AWS::Neptune::DBCluster", Words: "rdscluster"},
	List:     clusters,
	Tags:     kind.TagsInline,
	Describe: describeCluster,
	Price:    clusterPrice,
	Billed: kind.Billed(kind.Uncounted("Aurora:*StorageUsage"), kind.Uncounted("StorageUsage"),
		kind.Uncounted("IO-OptimizedStorageUsage"), kind.Months("RDS:Multi-AZCluster-*-Storage*", "GB"),
		kind.Months("RDS:Multi-AZCluster-*PIOPS", "IOPS"), kind.Uncounted("*:Serverless*Usage"), kind.Uncounted(auroraBackups),
		kind.Uncounted(plainBackups), kind.Uncounted("Aurora:BacktrackUsage"), kind.Traffic("Aurora:StorageIOUsage"),
		kind.Traffic("StorageIOUsage"), kind.Traffic("Aurora:ReplicatedWriteIO")),
	Links:     clusterLinks,
	Mentioned: true,
	Activity: func(r *graph.Resource, c cluster) kind.Gauge {
		gauge := connections("DBClusterIdentifier", r.ID, c.Engine, c.Status)
		if replicates(c) || len(c.ReadReplicaIdentifiers) > 0 {
			gauge.Standby = "it replicates with another cluster"
		}
		return gauge
	},
	Unprotect: kind.Do((*rds.Client).ModifyDBCluster, func(c cluster) *rds.ModifyDBClusterInput {
		return &rds.ModifyDBClusterInput{DBClusterIdentifier: c.DBClusterIdentifier, DeletionProtection: new(false), ApplyImmediately: new(true)}
	}),
	Delete: kind.DoAll((*rds.Client).DeleteDBCluster, func(c cluster, snapshot string) []rds.DeleteDBClusterInput {
		return []rds.DeleteDBClusterInput{{DBClusterIdentifier: c.DBClusterIdentifier,
			SkipFinalSnapshot: new(snapshot == ""), FinalDBSnapshotIdentifier: val.When(snapshot != "", snapshot)}}
	}, nil),
	Restore: restoreCluster,
	Mend: kind.Mend[cluster]{Protect: kind.Do((*rds.Client).ModifyDBCluster, func(c cluster) *rds.ModifyDBClusterInput {
		return &rds.ModifyDBClusterInput{DBClusterIdentifier: c.DBClusterIdentifier, DeletionProtection: new(true)}
	})},
	Park: kind.Switch[cluster]{
		Off: kind.Do((*rds.Client).StopDBCluster, func(c cluster) *rds.StopDBClusterInput {
			return val.When(runs(c.Status), rds.StopDBClusterInput{DBClusterIdentifier: c.DBClusterIdentifier})
		}),
		On: kind.NewWrite(wakeCluster, nil, api.For((*rds.Client).DescribeDBClusters), api.For((*rds.Client).StartDBCluster)),
	},
	Retag: retag,
	Watch: "rds describe-db-clusters --db-cluster-identifier {id} --query DBClusters[].DBClusterIdentifier",
})

func describeCluster(d *kind.Draft, c cluster) {
	d.ID, d.Name, d.ARN = val.Str(c.DBClusterIdentifier), val.Str(c.DBClusterIdentifier), val.Str(c.DBClusterArn)
	d.Created = val.Of(c.ClusterCreateTime)
	d.State(val.Str(c.Status), "deleted", "deleting")
	d.Fact("engine", val.Str(c.Engine))
	d.Data = "its " + val.Str(c.Engine) + " data, and its automated backups"
	datastore.AnswersAt(d, append(val.Strs(c.Endpoint, c.ReaderEndpoint), c.CustomEndpoints...)...)
	if val.Of(c.DeletionProtection) {
		d.Protection = "DeletionProtection"
	}
	holdForCluster(d, "it ", refusal(c), c.DBClusterIdentifier)
	d.Unstoppable = whyUnstoppable(c)
	datastore.NoteManagedPassword(d, c.MasterUserSecret != nil)
	d.WouldLack(len(c.CustomEndpoints) > 0, "its custom endpoints")
	d.WouldLack(replicates(c) || len(c.ReadReplicaIdentifiers) > 0, "its replication with other databases")
	d.WouldLack(c.ActivityStreamStatus == types.ActivityStreamStatusStarted, "its activity stream")
	// Aurora Serverless v1 and Limitless clusters never have instances.
	serverless := val.Str(c.EngineMode) == "serverless" || c.ClusterScalabilityType == types.ClusterScalabilityTypeLimitless
	d.Running = runs(c.Status) && (serverless || len(c.DBClusterMembers) > 0)
	if len(c.DBClusterMembers) == 0 && !serverless && !replicates(c) {
		d.Suspect("it has no instances", "it may be kept for its data, with an instance added when that is needed")
	}
}

func replicates(c cluster) bool {
	return val.Str(c.ReplicationSourceIdentifier)+val.Str(c.GlobalClusterIdentifier) != ""
}

// multiAZ reports whether this is a Multi-AZ DB cluster, and not an Aurora, DocumentDB or Neptune cluster.
func multiAZ(c cluster) bool { return val.Str(c.Engine) == "mysql" || val.Str(c.Engine) == "postgres" }

// whyUnstoppable says why RDS would refuse to stop a cluster, or returns "".
func whyUnstoppable(c cluster) string {
	elsewhere := func(replica string) bool {
		there, _ := names.ParseARN(replica)
		here, _ := names.ParseARN(val.Str(c.DBClusterArn))
		return there.Region != "" && there.Region != here.Region
	}
	switch {
	case val.Str(c.GlobalClusterIdentifier) != "":
		return "it is a member of global database " + *c.GlobalClusterIdentifier
	case multiAZ(c):
		return "it is a Multi-AZ DB cluster"
	case val.Str(c.EngineMode) == "serverless":
		return "it is an Aurora Serverless v1 cluster"
	case replicates(c):
		return "it is a read replica"
	case slices.ContainsFunc(c.ReadReplicaIdentifiers, elsewhere):
		return "it has a read replica in another region"
	}
	return ""
}

// refusal says why RDS would refuse to delete a cluster or its last instance, or returns "".
func refusal(c cluster) string {
	status := val.Str(c.Status)
	source, _ := names.ParseARN(val.Str(c.ReplicationSourceIdentifier))
	switch {
	case status == "stopped" || status == "stopping":
		return "is " + status + ", and RDS deletes nothing of a stopped cluster"
	case strings.HasPrefix(source.Resource, "cluster:") && c.GlobalClusterIdentifier == nil && len(c.DBClusterMembers) > 0:
		return isReplica
	}
	return ""
}

const isReplica = "is a read replica, whose last instance RDS will not delete"

// holdForCluster holds a cluster or one of its instances, given the cluster's refusal.
func holdForCluster(d *kind.Draft, subject, refusal string, name *string) {
	if refusal == "" {
		return
	}
	out := kind.Run("start it first", kind.CLI(&rds.StartDBClusterInput{DBClusterIdentifier: name}))
	if refusal == isReplica {
		out = kind.Run("promote it first", kind.CLI(&rds.PromoteReadReplicaDBClusterInput{DBClusterIdentifier: name}))
	}
	d.HeldBy(val.Str(name), "cluster state", subject+refusal, out.Taking(30*time.Minute))
}

var clusterLinks = kind.All(
	kind.Blocks(ref.SecurityGroup, "VpcSecurityGroups", "{a} is a member of {b}",
		func(c cluster) []string { return groupIDs(c.VpcSecurityGroups) }, kind.Code(kind.DependencyViolation)),
	datastore.SetUpBy(ref.DBSubnetGroup, "DBSubnetGroup", subnetGroupInUse, func(c cluster) []string { return val.Strs(c.DBSubnetGroup) }),
	datastore.SetUpBy(ref.DBClusterParameterGroup, "DBClusterParameterGroup", parametersInUse, func(c cluster) []string {
		return val.Strs(c.DBClusterParameterGroup)
	}),
	datastore.SetUpBy(ref.DBOptionGroup, "DBClusterOptionGroupMemberships", optionsInUse, func(c cluster) []string {
		return val.Map(c.DBClusterOptionGroupMemberships, func(o types.DBClusterOptionGroupStatus) string {
			return val.Str(o.DBClusterOptionGroupName)
		})
	}, kind.Pinned),
	kind.RunsUnder("AssociatedRoles", func(c cluster) []string {
		return val.Map(c.AssociatedRoles, func(r types.DBClusterRole) string { return val.Str(r.RoleArn) })
	}),
	kind.Uses(ref.IAMRole, "MonitoringRoleArn", reportsThrough, func(c cluster) []string {
		return []string{ref.RoleName(val.Str(c.MonitoringRoleArn))}
	}),
	kind.UsesARNs([]ref.Kind{ref.DBCluster, ref.DBInstance}, "ReplicationSourceIdentifier", "{a} is a read replica of {b}",
		func(c cluster) []string { return val.Strs(c.ReplicationSourceIdentifier) }),
	kind.Within(func(c cluster) []types.DomainMembership { return c.DomainMemberships }, joinsUnderRole,
		kind.Uses(ref.Directory, "DomainMemberships", "{a} is joined to {b}",
			func(m types.DomainMembership) []string { return val.Strs(m.Domain) })),
	streamsActivity(func(c cluster) *string { return c.ActivityStreamKinesisStreamName },
		func(c cluster) *string { return c.ActivityStreamKmsKeyId }),
	kind.LockedBy("KmsKeyId", func(c cluster) *string { return c.KmsKeyId }),
	kind.EncryptedWith("PerformanceInsightsKMSKeyId", func(c cluster) *string { return c.PerformanceInsightsKMSKeyId }),
	kind.EncryptedWith("MasterUserSecret", func(c cluster) *string { return val.Of(c.MasterUserSecret).KmsKeyId }),
	kind.LogsTo("EnabledCloudwatchLogsExports", func(c cluster) []string {
		path := "/aws/rds/cluster"
		if val.Str(c.Engine) == "docdb" || val.Str(c.Engine) == "neptune" {
			path = "/aws/" + *c.Engine
		}
		return logGroups(path, c.DBClusterIdentifier, c.EnabledCloudwatchLogsExports)
	}, kind.SweepsB),
)
