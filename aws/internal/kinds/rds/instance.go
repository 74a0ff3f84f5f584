package rds

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type instance struct {
	types.DBInstance
	// Refusal says why the cluster's state prevents deleting this instance.
	Refusal string
}

var listedInstances = kind.List[types.DBInstance]((*rds.Client).DescribeDBInstances, &rds.DescribeDBInstancesInput{MaxRecords: page})

func listInstances(l *kind.Look) ([]instance, error) {
	all, err := kind.Fetch(l, listedInstances)
	var theirs []cluster
	var clusterErr error
	if slices.ContainsFunc(all, func(db types.DBInstance) bool { return db.DBClusterIdentifier != nil }) {
		theirs, clusterErr = kind.Fetch(l, clusters)
	}
	named := val.Index(theirs, func(c cluster) *string { return c.DBClusterIdentifier })
	return val.Map(all, func(db types.DBInstance) instance {
		return instance{db, refusal(named[val.Str(db.DBClusterIdentifier)])}
	}), api.Worst(err, clusterErr)
}

var _ = kind.Register(kind.Spec[instance]{
	Kind: graph.Kind{Name: "db-instance", Noun: "database", Supports: true, Interfaces: true, Live: true, Indexed: true,
		Wait: 5 * time.Minute, Deadline: 2 * time.Hour,
		Snapshot: graph.SnapshotDefault, Reversal: graph.FromSnapshot, Restarts: true, Differs: instanceDiffers},
	Known: kind.Known{
		ARNs: "rds:db", Terraform: "aws_rds_cluster_instance aws_docdb_cluster_instance aws_neptune_cluster_instance aws_db_instance",
		Stack: "AWS::RDS::DBInstance AWS::DocDB::DBInstance AWS::Neptune::DBInstance", Words: "rdsinstance rdsdbinstance databaseinstance",
	},
	List:     kind.NewSource(listInstances, listedInstances.Origin, clusters.Origin),
	Tags:     kind.TagsInline,
	Describe: describeInstance,
	Price:    instance.price,
	Billed: kind.Billed(kind.Hours("InstanceUsage*", ""), kind.Hours("M*Usage:db.*", ""), kind.Months("RDS:*-Storage*", "GB"),
		kind.Months("RDS:StorageUsage", "GB"), kind.Months("RDS:*PIOPS", "IOPS"), kind.Uncounted("RDS:*Throughput"),
		kind.Uncounted("*:Serverless*Usage"), kind.Uncounted(backups), kind.Uncounted("ExtendedSupport:*"), kind.Uncounted("PI_LTR*"),
		kind.Traffic("RDS:StorageIOUsage"), kind.Traffic("CPUCredits:*")),
	Links:     instanceLinks,
	Makes:     kind.Makes(`^RDSNetworkInterface`, time.Second),
	Mentioned: true,
	Activity: func(r *graph.Resource, db instance) kind.Gauge {
		gauge := connections("DBInstanceIdentifier", r.ID, db.Engine, db.DBInstanceStatus)
		switch {
		case db.member():
			gauge.Standby = "it is a member of a cluster, which is judged as a whole"
		case db.replica():
			gauge.Standby = "it is a replica"
		case db.feedsReplicas():
			gauge.Standby = "it feeds a replica"
		}
		return gauge
	},
	Unprotect: kind.Do((*rds.Client).ModifyDBInstance, func(db instance) *rds.ModifyDBInstanceInput {
		return &rds.ModifyDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier, DeletionProtection: new(false),
			ApplyImmediately: new(true)}
	}),
	Delete: kind.DoAll((*rds.Client).DeleteDBInstance, func(db instance, snapshot string) []rds.DeleteDBInstanceInput {
		return []rds.DeleteDBInstanceInput{{DBInstanceIdentifier: db.DBInstanceIdentifier,
			SkipFinalSnapshot: new(snapshot == ""), FinalDBSnapshotIdentifier: val.When(snapshot != "", snapshot)}}
	}, nil),
	Restore: restoreInstance,
	Mend: kind.Mend[instance]{Protect: kind.Do((*rds.Client).ModifyDBInstance, func(db instance) *rds.ModifyDBInstanceInput {
		return &rds.ModifyDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier, DeletionProtection: new(true)}
	})},
	Park: kind.Switch[instance]{
		Off: kind.Do((*rds.Client).StopDBInstance, func(db instance) *rds.StopDBInstanceInput {
			return val.When(runs(db.DBInstanceStatus), rds.StopDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier})
		}),
		On: kind.NewWrite(wakeInstance, nil, api.For((*rds.Client).DescribeDBInstances), api.For((*rds.Client).StartDBInstance)),
	},
	Retag: retag,
	Watch: "rds describe-db-instances --db-instance-identifier {id} --query DBInstances[].DBInstanceIdentifier",
})

func describeInstance(d *kind.Draft, db instance) {
	d.ID, d.Name, d.ARN = val.Str(db.DBInstanceIdentifier), val.Str(db.DBInstanceIdentifier), val.Str(db.DBInstanceArn)
	d.VPC, d.Created = val.Str(val.Of(db.DBSubnetGroup).VpcId), val.Of(db.InstanceCreateTime)
	d.State(val.Str(db.DBInstanceStatus), "deleted", "deleting")
	d.Running, d.Unstoppable = runs(db.DBInstanceStatus), db.whyUnstoppable()
	d.Fact("class", val.Str(db.DBInstanceClass))
	d.Fact("engine", val.Str(db.Engine))
	d.Alias(val.Str(db.DbiResourceId)) // RDS Custom names its EC2 instance and volumes after this id
	d.MayBeIn(db.placement().Possible())
	datastore.AnswersAt(d, val.Str(val.Of(db.Endpoint).Address))
	why := db.whyNoSnapshot()
	if why != "" {
		d.NoFinalSnapshot(why)
	}
	holdForCluster(d, "its cluster ", db.Refusal, db.DBClusterIdentifier)
	// For a cluster member, the data and the deletion protection belong to the cluster.
	if db.member() {
		return
	}
	d.Fact("size", datastore.GiB(db.AllocatedStorage))
	d.Data = fmt.Sprintf("up to %d GiB of %s data, and its automated backups", val.Of(db.AllocatedStorage), val.Str(db.Engine))
	if val.Of(db.DeletionProtection) {
		d.Protection = "DeletionProtection"
	}
	datastore.NoteManagedPassword(d, db.MasterUserSecret != nil)
	d.WouldLack(db.feedsReplicas(), "its replication to its read replicas")
	d.WouldLack(len(db.DBInstanceAutomatedBackupsReplications) > 0, "the replication of its backups to another region")
	d.WouldLack(db.ActivityStreamStatus == types.ActivityStreamStatusStarted, "its activity stream")
}

func (db instance) feedsReplicas() bool {
	return len(db.ReadReplicaDBInstanceIdentifiers)+len(db.ReadReplicaDBClusterIdentifiers) > 0
}

// whyUnstoppable says why RDS would refuse to stop it, or returns "".
func (db instance) whyUnstoppable() string {
	switch {
	case db.member():
		return "it stops only with its cluster, " + val.Str(db.DBClusterIdentifier)
	case db.replica():
		return "it is a read replica"
	case db.feedsReplicas():
		return "it has a read replica"
	case strings.HasPrefix(val.Str(db.Engine), "custom-"):
		return "it runs on RDS Custom"
	case strings.HasPrefix(val.Str(db.Engine), "sqlserver") && val.Of(db.MultiAZ):
		return "it is SQL Server in a Multi-AZ deployment"
	}
	return ""
}

func (db instance) member() bool { return val.Str(db.DBClusterIdentifier) != "" }

// takenByCluster reports whether the instance is in a Multi-AZ DB cluster, which deletes its members itself.
func (db instance) takenByCluster() bool {
	return db.member() && (val.Str(db.Engine) == "mysql" || val.Str(db.Engine) == "postgres")
}

func (db instance) replica() bool {
	return val.Str(db.ReadReplicaSourceDBInstanceIdentifier)+val.Str(db.ReadReplicaSourceDBClusterIdentifier) != ""
}

func (db instance) placement() datastore.Placement {
	return datastore.Placement{Subnets: subnetsOf(val.Of(db.DBSubnetGroup)), Groups: groupIDs(db.VpcSecurityGroups),
		Zones: val.Strs(db.AvailabilityZone, db.SecondaryAvailabilityZone)}
}

// whyNoSnapshot says why RDS would refuse a final snapshot, or returns "".
func (db instance) whyNoSnapshot() string {
	status := val.Str(db.DBInstanceStatus)
	switch {
	case db.member():
		return "its cluster holds the data"
	case db.replica():
		return "it is a read replica"
	case strings.HasPrefix(val.Str(db.Engine), "custom-"):
		return "RDS Custom takes none"
	case slices.Contains([]string{"creating", "failed", "incompatible-restore", "incompatible-network"}, status):
		return "its status is " + status
	}
	return ""
}
