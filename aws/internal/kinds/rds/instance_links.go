package rds

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

func (db instance) cluster() []string { return val.Strs(db.DBClusterIdentifier) }

func (db instance) parameterGroups() []string {
	return val.Map(db.DBParameterGroups, func(p types.DBParameterGroupStatus) string { return val.Str(p.DBParameterGroupName) })
}

func (db instance) optionGroups() []string {
	return val.Map(db.OptionGroupMemberships, func(o types.OptionGroupMembership) string { return val.Str(o.OptionGroupName) })
}

const reportsThrough = "{a} reports its metrics through {b}"

var instanceLinks = kind.All(
	kind.InNetwork("DBSubnetGroup", func(db instance) kind.Network { return db.placement().Certain() }),
	datastore.SetUpBy(ref.DBSubnetGroup, "DBSubnetGroup", subnetGroupInUse, func(db instance) []string {
		return val.Strs(val.Of(db.DBSubnetGroup).DBSubnetGroupName)
	}),
	datastore.SetUpBy(ref.DBParameterGroup, "DBParameterGroups", parametersInUse, instance.parameterGroups),
	datastore.SetUpBy(ref.DBOptionGroup, "OptionGroupMemberships", optionsInUse, instance.optionGroups, kind.Pinned),
	kind.RunsUnder("AssociatedRoles", func(db instance) []string {
		return val.Map(db.AssociatedRoles, func(r types.DBInstanceRole) string { return val.Str(r.RoleArn) })
	}),
	kind.Uses(ref.IAMRole, "MonitoringRoleArn", reportsThrough, func(db instance) []string {
		return []string{ref.RoleName(val.Str(db.MonitoringRoleArn))}
	}),
	kind.Uses(ref.DBInstance, "ReadReplicaSourceDBInstanceIdentifier", "{a} is a read replica of {b}", func(db instance) []string {
		return val.Strs(db.ReadReplicaSourceDBInstanceIdentifier)
	}),
	kind.Blocks(ref.Directory, "DomainMemberships", "{a} is joined to {b}", func(db instance) []string {
		return val.Map(db.DomainMemberships, func(m types.DomainMembership) string { return val.Str(m.Domain) })
	}, kind.Boundary),
	kind.Within(func(db instance) []types.DomainMembership { return db.DomainMemberships }, joinsUnderRole,
		kind.Uses(ref.Secret, "DomainMemberships.AuthSecretArn", "{a} joins its domain with {b}",
			func(m types.DomainMembership) []string { return val.Strs(m.AuthSecretArn) })),
	streamsActivity(func(db instance) *string { return db.ActivityStreamKinesisStreamName },
		func(db instance) *string { return db.ActivityStreamKmsKeyId }),
	kind.LockedBy("KmsKeyId", func(db instance) *string { return db.KmsKeyId }),
	kind.EncryptedWith("PerformanceInsightsKMSKeyId", func(db instance) *string { return db.PerformanceInsightsKMSKeyId }),
	kind.EncryptedWith("MasterUserSecret", func(db instance) *string { return val.Of(db.MasterUserSecret).KmsKeyId }),
	kind.LogsTo("EnabledCloudwatchLogsExports", func(db instance) []string {
		return logGroups("/aws/rds/instance", db.DBInstanceIdentifier, db.EnabledCloudwatchLogsExports)
	}, kind.SweepsB),
	kind.When(instance.takenByCluster, kind.GoesWith(ref.DBCluster, "DBClusterIdentifier", time.Second, instance.cluster)),
	kind.When(func(db instance) bool { return !db.takenByCluster() },
		kind.PartOf(ref.DBCluster, "DBClusterIdentifier", instance.cluster),
		kind.Blocks(ref.DBCluster, "DBClusterIdentifier", "{a} is a member of {b}", instance.cluster, kind.Code(clusterInUse))),
)
