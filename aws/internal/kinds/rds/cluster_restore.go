package rds

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreCluster = kind.Restore[cluster]{Calls: kind.Writes(
	kind.Make((*rds.Client).RestoreDBClusterFromSnapshot, clusterFromSnapshot,
		func(c *cluster, out *rds.RestoreDBClusterFromSnapshotOutput) {
			now := val.Of(out.DBCluster)
			c.DbClusterResourceId, c.ClusterCreateTime = now.DbClusterResourceId, now.ClusterCreateTime
			c.Endpoint, c.ReaderEndpoint = cmp.Or(now.Endpoint, c.Endpoint), cmp.Or(now.ReaderEndpoint, c.ReaderEndpoint)
		}),
	kind.Await(datastore.UntilAvailable, (*rds.Client).DescribeDBClusters,
		func(_ *kind.Job, c cluster) *rds.DescribeDBClustersInput {
			return &rds.DescribeDBClustersInput{DBClusterIdentifier: c.DBClusterIdentifier}
		},
		func(_ *cluster, out *rds.DescribeDBClustersOutput) (bool, error) {
			if len(out.DBClusters) == 0 {
				return false, nil
			}
			return datastore.Available(out.DBClusters[0].Status)
		}),
	kind.Do((*rds.Client).ModifyDBCluster, remainingClusterSettings),
	kind.NewWrite(awaitClusterChanges, nil, api.For((*rds.Client).DescribeDBClusters)),
	kind.Do((*rds.Client).EnableHttpEndpoint, func(c cluster) *rds.EnableHttpEndpointInput {
		wanted := val.Of(c.HttpEndpointEnabled) && val.Str(c.EngineMode) != "serverless"
		return val.When(wanted, rds.EnableHttpEndpointInput{ResourceArn: c.DBClusterArn})
	}),
)}

// remainingClusterSettings sets what the restore call cannot. An RDS-managed password was deleted with the cluster, so RDS makes a new one.
func remainingClusterSettings(c cluster) *rds.ModifyDBClusterInput {
	in := &rds.ModifyDBClusterInput{
		DBClusterIdentifier: c.DBClusterIdentifier, ApplyImmediately: new(true), BackupRetentionPeriod: c.BackupRetentionPeriod,
		PreferredBackupWindow: c.PreferredBackupWindow, PreferredMaintenanceWindow: c.PreferredMaintenanceWindow,
		ManageMasterUserPassword: val.When(c.MasterUserSecret != nil, true), MasterUserSecretKmsKeyId: val.Of(c.MasterUserSecret).KmsKeyId,
		// Only Aurora Serverless v1 enables the Data API through this call.
		EnableHttpEndpoint:         val.When(val.Of(c.HttpEndpointEnabled) && val.Str(c.EngineMode) == "serverless", true),
		EnableLocalWriteForwarding: val.When(c.LocalWriteForwardingStatus == types.LocalWriteForwardingStatusEnabled, true),
	}
	if multiAZ(c) || strings.HasPrefix(val.Str(c.Engine), "aurora") {
		in.AutoMinorVersionUpgrade = c.AutoMinorVersionUpgrade
	}
	if c.DatabaseInsightsMode == types.DatabaseInsightsModeAdvanced {
		in.DatabaseInsightsMode = c.DatabaseInsightsMode
		in.EnablePerformanceInsights, in.PerformanceInsightsRetentionPeriod = new(true), c.PerformanceInsightsRetentionPeriod
	}
	return in
}

func awaitClusterChanges(j *kind.Job, c *cluster) error {
	asked := remainingClusterSettings(*c)
	return awaitChanges(j, func() (*string, bool, error) {
		now, err := currentCluster(j, *c)
		applied := shows(asked.BackupRetentionPeriod, now.BackupRetentionPeriod) &&
			shows(asked.ManageMasterUserPassword, new(now.MasterUserSecret != nil))
		return now.Status, applied, err
	})
}

func clusterFromSnapshot(j *kind.Job, c cluster) *rds.RestoreDBClusterFromSnapshotInput {
	in := &rds.RestoreDBClusterFromSnapshotInput{
		DBClusterIdentifier: c.DBClusterIdentifier, SnapshotIdentifier: &j.Snapshot,
		Engine: c.Engine, EngineVersion: c.EngineVersion, EngineMode: c.EngineMode, EngineLifecycleSupport: c.EngineLifecycleSupport,
		DBSubnetGroupName: c.DBSubnetGroup, VpcSecurityGroupIds: groupIDs(c.VpcSecurityGroups), Port: c.Port, NetworkType: c.NetworkType,
		DBClusterParameterGroupName: c.DBClusterParameterGroup, KmsKeyId: c.KmsKeyId, BacktrackWindow: c.BacktrackWindow,
		CopyTagsToSnapshot: c.CopyTagsToSnapshot, DeletionProtection: c.DeletionProtection,
		EnableCloudwatchLogsExports: c.EnabledCloudwatchLogsExports, EnableIAMDatabaseAuthentication: c.IAMDatabaseAuthenticationEnabled,
		DBClusterInstanceClass: c.DBClusterInstanceClass, StorageType: c.StorageType, Iops: c.Iops, PubliclyAccessible: c.PubliclyAccessible,
	}
	for _, r := range c.AssociatedRoles {
		in.AssociatedRoles = append(in.AssociatedRoles, types.DBClusterAssociatedRole{RoleArn: r.RoleArn, FeatureName: r.FeatureName})
	}
	if c.MonitoringRoleArn != nil {
		in.MonitoringInterval, in.MonitoringRoleArn = c.MonitoringInterval, c.MonitoringRoleArn
	}
	if val.Of(c.PerformanceInsightsEnabled) {
		in.EnablePerformanceInsights, in.PerformanceInsightsKMSKeyId = new(true), c.PerformanceInsightsKMSKeyId
		in.PerformanceInsightsRetentionPeriod = c.PerformanceInsightsRetentionPeriod
	}
	for _, m := range c.DomainMemberships {
		in.Domain, in.DomainIAMRoleName = m.Domain, m.IAMRoleName
	}
	if c.ScalingConfigurationInfo != nil {
		in.ScalingConfiguration = val.Recast[types.ScalingConfiguration](c.ScalingConfigurationInfo)
	}
	if val.Of(c.InternetAccessGatewayEnabled) {
		in.EnableInternetAccessGateway, in.EnableVPCNetworking = new(true), c.VPCNetworkingEnabled
	}
	scaling := c.ServerlessV2ScalingConfiguration
	if scaling != nil {
		in.ServerlessV2ScalingConfiguration = &types.ServerlessV2ScalingConfiguration{
			MinCapacity: scaling.MinCapacity, MaxCapacity: scaling.MaxCapacity, SecondsUntilAutoPause: scaling.SecondsUntilAutoPause,
		}
	}
	return in
}
