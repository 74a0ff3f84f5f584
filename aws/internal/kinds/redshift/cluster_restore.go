package redshift

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/redshift/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// logging says where a cluster's audit logs go.
type logging struct {
	BucketName, S3KeyPrefix *string
	LogDestinationType      types.LogDestinationType
	LogExports              []string
}

var readLogging = kind.Get((*redshift.Client).DescribeLoggingStatus,
	func(c cluster) *redshift.DescribeLoggingStatusInput {
		return &redshift.DescribeLoggingStatusInput{ClusterIdentifier: c.ClusterIdentifier}
	},
	func(c *cluster, out *redshift.DescribeLoggingStatusOutput) {
		c.Logging = val.When(val.Of(out.LoggingEnabled), logging{out.BucketName, out.S3KeyPrefix, out.LogDestinationType, out.LogExports})
	})

var readPolicy = kind.Get((*redshift.Client).GetResourcePolicy,
	func(c cluster) *redshift.GetResourcePolicyInput {
		return val.When(c.ClusterNamespaceArn != nil, redshift.GetResourcePolicyInput{ResourceArn: c.ClusterNamespaceArn})
	},
	func(c *cluster, out *redshift.GetResourcePolicyOutput) {
		c.HasNamespacePolicy = val.Str(val.Of(out.ResourcePolicy).Policy) != ""
	})

var clusterDiffers = []string{"ClusterNamespaceArn", "ClusterNodes", "ClusterPublicKey", "ClusterRevisionNumber",
	"ClusterAvailabilityStatus", "Endpoint.VpcEndpoints", "MultiAZSecondary", "MasterPasswordSecretArn",
	"ParameterApplyStatus", "ClusterParameterStatusList", "ApplyStatus",
	"RestoreStatus", "DataTransferProgress", "ResizeInfo", "ElasticResizeNumberOfNodeOptions", "ModifyStatus", "PendingActions",
	"PendingModifiedValues", "ExpectedNextSnapshotScheduleTimeStatus", "SnapshotScheduleState", "ReservedNodeExchangeStatus",
	"TotalStorageCapacityInMegaBytes", "LoggingPublishStatus", "AquaConfiguration"}

var restoreCluster = kind.Restore[cluster]{
	Needs: kind.Details(
		kind.Minor("its audit logging", readLogging),
		kind.Minor("the resource policy of its namespace", readPolicy),
		kind.Minor("its partner integrations", kind.NewDetail(readPartners, api.For((*redshift.Client).DescribePartners))),
	),
	Calls: kind.Writes(
		kind.Make((*redshift.Client).RestoreFromClusterSnapshot, fromSnapshot, func(c *cluster, out *redshift.RestoreFromClusterSnapshotOutput) {
			c.ClusterCreateTime = val.Of(out.Cluster).ClusterCreateTime
		}),
		kind.Await(datastore.UntilAvailable, (*redshift.Client).DescribeClusters,
			func(_ *kind.Job, c cluster) *redshift.DescribeClustersInput {
				return &redshift.DescribeClustersInput{ClusterIdentifier: c.ClusterIdentifier}
			},
			func(c *cluster, out *redshift.DescribeClustersOutput) (bool, error) {
				if len(out.Clusters) == 0 {
					return false, nil
				}
				c.ClusterCreateTime, c.Endpoint = out.Clusters[0].ClusterCreateTime, cmp.Or(out.Clusters[0].Endpoint, c.Endpoint)
				return datastore.Available(out.Clusters[0].ClusterStatus)
			}),
		kind.Do((*redshift.Client).EnableLogging, func(c cluster) *redshift.EnableLoggingInput {
			to := val.Of(c.Logging)
			return val.When(c.Logging != nil, redshift.EnableLoggingInput{ClusterIdentifier: c.ClusterIdentifier,
				BucketName: to.BucketName, S3KeyPrefix: to.S3KeyPrefix, LogDestinationType: to.LogDestinationType, LogExports: to.LogExports})
		}),
		kind.Do((*redshift.Client).EnableSnapshotCopy, func(c cluster) *redshift.EnableSnapshotCopyInput {
			to := val.Of(c.ClusterSnapshotCopyStatus)
			return val.When(to.DestinationRegion != nil, redshift.EnableSnapshotCopyInput{ClusterIdentifier: c.ClusterIdentifier,
				DestinationRegion: to.DestinationRegion, SnapshotCopyGrantName: to.SnapshotCopyGrantName,
				RetentionPeriod:               val.When(to.RetentionPeriod != nil, int32(val.Of(to.RetentionPeriod))), // at most 35 days
				ManualSnapshotRetentionPeriod: to.ManualSnapshotRetentionPeriod})
		}),
	),
}

func readPartners(l *kind.Look, c *cluster) error {
	in := &redshift.DescribePartnersInput{AccountId: &l.Account.ID, ClusterIdentifier: c.ClusterIdentifier}
	out, err := api.Call(l.Ctx, l.Site, (*redshift.Client).DescribePartners, in)
	c.HasPartners = len(val.Of(out).PartnerIntegrationInfoList) > 0
	return api.UnlessGone(err)
}

func fromSnapshot(j *kind.Job, c cluster) *redshift.RestoreFromClusterSnapshotInput {
	relocation := val.Str(c.AvailabilityZoneRelocationStatus)
	in := &redshift.RestoreFromClusterSnapshotInput{
		ClusterIdentifier: c.ClusterIdentifier, SnapshotIdentifier: &j.Snapshot,
		NodeType: c.NodeType, NumberOfNodes: c.NumberOfNodes, AvailabilityZone: c.AvailabilityZone,
		ClusterSubnetGroupName: c.ClusterSubnetGroupName, VpcSecurityGroupIds: c.placement().Groups, Port: val.Of(c.Endpoint).Port,
		PubliclyAccessible: new(val.Of(c.PubliclyAccessible)), EnhancedVpcRouting: c.EnhancedVpcRouting, MultiAZ: new(c.MultiAZSecondary != nil),
		IamRoles: c.roles(), DefaultIamRoleArn: c.DefaultIamRoleArn, AllowVersionUpgrade: c.AllowVersionUpgrade,
		MaintenanceTrackName: c.MaintenanceTrackName, PreferredMaintenanceWindow: c.PreferredMaintenanceWindow,
		AutomatedSnapshotRetentionPeriod: c.AutomatedSnapshotRetentionPeriod, ManualSnapshotRetentionPeriod: c.ManualSnapshotRetentionPeriod,
		ManageMasterPassword: val.When(c.MasterPasswordSecretArn != nil, true), MasterPasswordSecretKmsKeyId: c.MasterPasswordSecretKmsKeyId,
		IpAddressType: c.IpAddressType, ElasticIp: val.Of(c.ElasticIpStatus).ElasticIp, SnapshotScheduleIdentifier: c.SnapshotScheduleIdentifier,
		AvailabilityZoneRelocation:     val.When(relocation != "", relocation == "enabled"),
		HsmClientCertificateIdentifier: val.Of(c.HsmStatus).HsmClientCertificateIdentifier,
		HsmConfigurationIdentifier:     val.Of(c.HsmStatus).HsmConfigurationIdentifier, Encrypted: val.When(val.Of(c.Encrypted), true),
	}
	if len(c.ClusterParameterGroups) > 0 {
		in.ClusterParameterGroupName = c.ClusterParameterGroups[0].ParameterGroupName
	}
	return in
}
