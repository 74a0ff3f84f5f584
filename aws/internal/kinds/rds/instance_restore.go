package rds

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreInstance = kind.Restore[instance]{Calls: kind.Writes(
	kind.Make((*rds.Client).RestoreDBInstanceFromDBSnapshot, instanceFromSnapshot,
		func(db *instance, out *rds.RestoreDBInstanceFromDBSnapshotOutput) { db.madeAs(val.Of(out.DBInstance)) }),
	kind.Make((*rds.Client).CreateDBInstance, createMember,
		func(db *instance, out *rds.CreateDBInstanceOutput) { db.madeAs(val.Of(out.DBInstance)) }),
	kind.Await(datastore.UntilAvailable, (*rds.Client).DescribeDBInstances,
		func(_ *kind.Job, db instance) *rds.DescribeDBInstancesInput {
			return &rds.DescribeDBInstancesInput{DBInstanceIdentifier: db.DBInstanceIdentifier}
		},
		func(db *instance, out *rds.DescribeDBInstancesOutput) (bool, error) {
			if len(out.DBInstances) == 0 {
				return false, nil
			}
			db.madeAs(out.DBInstances[0])
			return datastore.Available(out.DBInstances[0].DBInstanceStatus)
		}),
	kind.DoEach((*rds.Client).AddRoleToDBInstance, func(db instance) []rds.AddRoleToDBInstanceInput {
		return val.Map(db.AssociatedRoles, func(r types.DBInstanceRole) rds.AddRoleToDBInstanceInput {
			return rds.AddRoleToDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier, RoleArn: r.RoleArn, FeatureName: r.FeatureName}
		})
	}),
	kind.Do((*rds.Client).ModifyDBInstance, remainingSettings),
	kind.NewWrite(awaitInstanceChanges, nil, api.For((*rds.Client).DescribeDBInstances)),
)}

func awaitInstanceChanges(j *kind.Job, db *instance) error {
	asked := remainingSettings(*db)
	if asked == nil {
		return nil
	}
	return awaitChanges(j, func() (*string, bool, error) {
		now, err := db.current(j)
		applied := shows(asked.BackupRetentionPeriod, now.BackupRetentionPeriod) && shows(asked.MonitoringInterval, now.MonitoringInterval) &&
			shows(asked.MaxAllocatedStorage, now.MaxAllocatedStorage) && shows(asked.EnablePerformanceInsights, now.PerformanceInsightsEnabled) &&
			shows(asked.ManageMasterUserPassword, new(now.MasterUserSecret != nil))
		return now.DBInstanceStatus, applied, err
	})
}

// madeAs records the id, creation time and endpoint that AWS gave a restored database.
func (db *instance) madeAs(now types.DBInstance) {
	db.DbiResourceId, db.InstanceCreateTime = now.DbiResourceId, now.InstanceCreateTime
	db.Endpoint = cmp.Or(now.Endpoint, db.Endpoint)
}

// only returns a database's single parameter or option group, or nil for a default group, which RDS chooses itself.
func only(names []string) *string {
	if len(names) == 0 || datastore.IsDefault(names[0]) {
		return nil
	}
	return &names[0]
}

func instanceFromSnapshot(j *kind.Job, db instance) *rds.RestoreDBInstanceFromDBSnapshotInput {
	// RDS reports gp3's baseline IOPS as if they were provisioned, but rejects them in a request below 400 GiB.
	provisioned := val.Str(db.StorageType) != "gp3" || val.Of(db.Iops) > 3000
	in := rds.RestoreDBInstanceFromDBSnapshotInput{
		DBInstanceIdentifier: db.DBInstanceIdentifier, DBSnapshotIdentifier: &j.Snapshot, DBInstanceClass: db.DBInstanceClass,
		DBSubnetGroupName: val.Of(db.DBSubnetGroup).DBSubnetGroupName, VpcSecurityGroupIds: groupIDs(db.VpcSecurityGroups),
		DBParameterGroupName: only(db.parameterGroups()), OptionGroupName: only(db.optionGroups()),
		Engine: db.Engine, AllocatedStorage: db.AllocatedStorage, DedicatedLogVolume: val.When(val.Of(db.DedicatedLogVolume), true),
		MultiAZ: db.MultiAZ, PubliclyAccessible: new(val.Of(db.PubliclyAccessible)), Port: val.Of(db.Endpoint).Port, NetworkType: db.NetworkType,
		StorageType: db.StorageType, LicenseModel: db.LicenseModel, CACertificateIdentifier: db.CACertificateIdentifier,
		AutoMinorVersionUpgrade: db.AutoMinorVersionUpgrade, CopyTagsToSnapshot: db.CopyTagsToSnapshot, DeletionProtection: db.DeletionProtection,
		EnableCloudwatchLogsExports: db.EnabledCloudwatchLogsExports, EnableIAMDatabaseAuthentication: db.IAMDatabaseAuthenticationEnabled,
		EngineLifecycleSupport: db.EngineLifecycleSupport, ProcessorFeatures: db.ProcessorFeatures,
		EnableCustomerOwnedIp: val.When(val.Of(db.CustomerOwnedIpEnabled), true), BackupTarget: db.BackupTarget,
	}
	for _, m := range db.DomainMemberships {
		if val.Str(m.AuthSecretArn) == "" {
			in.Domain, in.DomainIAMRoleName = m.Domain, m.IAMRoleName
		} else { // a self-managed Active Directory
			in.DomainFqdn, in.DomainOu, in.DomainAuthSecretArn, in.DomainDnsIps = m.FQDN, m.OU, m.AuthSecretArn, m.DnsIps
		}
	}
	if !val.Of(db.MultiAZ) {
		in.AvailabilityZone = db.AvailabilityZone
	}
	if provisioned && val.Of(db.Iops) > 0 {
		in.Iops, in.StorageThroughput = db.Iops, val.When(val.Of(db.StorageThroughput) > 0, val.Of(db.StorageThroughput))
	}
	return val.When(!db.member(), in)
}

// createMember recreates a cluster member. It needs no snapshot, since the cluster has the data.
func createMember(_ *kind.Job, db instance) *rds.CreateDBInstanceInput {
	return val.When(db.member() && !db.takenByCluster(), rds.CreateDBInstanceInput{
		DBInstanceIdentifier: db.DBInstanceIdentifier, DBClusterIdentifier: db.DBClusterIdentifier,
		DBInstanceClass: db.DBInstanceClass, Engine: db.Engine, DBParameterGroupName: only(db.parameterGroups()),
		PubliclyAccessible: db.PubliclyAccessible, PromotionTier: db.PromotionTier, CACertificateIdentifier: db.CACertificateIdentifier,
		AutoMinorVersionUpgrade: db.AutoMinorVersionUpgrade, PreferredMaintenanceWindow: db.PreferredMaintenanceWindow,
	})
}

// remainingSettings sets what the restore call cannot. An RDS-managed password was deleted with the database, so RDS makes a new one.
func remainingSettings(db instance) *rds.ModifyDBInstanceInput {
	in := rds.ModifyDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier, ApplyImmediately: new(true)}
	monitored, managed := db.MonitoringRoleArn != nil, !db.member() && db.MasterUserSecret != nil
	if monitored {
		in.MonitoringInterval, in.MonitoringRoleArn = db.MonitoringInterval, db.MonitoringRoleArn
	}
	if val.Of(db.PerformanceInsightsEnabled) {
		in.EnablePerformanceInsights, in.PerformanceInsightsKMSKeyId = new(true), db.PerformanceInsightsKMSKeyId
		in.PerformanceInsightsRetentionPeriod = db.PerformanceInsightsRetentionPeriod
	}
	if db.DatabaseInsightsMode == types.DatabaseInsightsModeAdvanced && !db.member() {
		in.DatabaseInsightsMode = db.DatabaseInsightsMode
	}
	if managed {
		in.ManageMasterUserPassword, in.MasterUserSecretKmsKeyId = new(true), db.MasterUserSecret.KmsKeyId
	}
	if !db.member() {
		in.MaxAllocatedStorage, in.BackupRetentionPeriod = db.MaxAllocatedStorage, db.BackupRetentionPeriod
		in.PreferredBackupWindow, in.PreferredMaintenanceWindow = db.PreferredBackupWindow, db.PreferredMaintenanceWindow
	}
	return val.When(!db.member() || monitored || in.EnablePerformanceInsights != nil, in)
}
