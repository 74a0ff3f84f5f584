package rds

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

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
	// A password that RDS managed went with the cluster, so it makes another.
	kind.Do((*rds.Client).ModifyDBCluster, func(c cluster) *rds.ModifyDBClusterInput {
		return &rds.ModifyDBClusterInput{
			DBClusterIdentifier: c.DBClusterIdentifier, ApplyImmediately: new(true), BackupRetentionPeriod: c.BackupRetentionPeriod,
			PreferredBackupWindow: c.PreferredBackupWindow, PreferredMaintenanceWindow: c.PreferredMaintenanceWindow,
			EnableHttpEndpoint:       val.When(val.Of(c.HttpEndpointEnabled), true),
			ManageMasterUserPassword: val.When(c.MasterUserSecret != nil, true), MasterUserSecretKmsKeyId: val.Of(c.MasterUserSecret).KmsKeyId,
		}
	}),
)}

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
	scaling := c.ServerlessV2ScalingConfiguration
	if scaling != nil {
		in.ServerlessV2ScalingConfiguration = &types.ServerlessV2ScalingConfiguration{
			MinCapacity: scaling.MinCapacity, MaxCapacity: scaling.MaxCapacity, SecondsUntilAutoPause: scaling.SecondsUntilAutoPause,
		}
	}
	return in
}
