moto: true
settings:
  fields:
    DBClusterParameterGroupName: DBClusterParameterGroup
    DBPort: Port
    DBSubnetGroupName: DBSubnetGroup
    DomainIAMRoleName: IAMRoleName
    EnableCloudwatchLogsExports: EnabledCloudwatchLogsExports
    EnableGlobalWriteForwarding: GlobalWriteForwardingStatus
    EnableHttpEndpoint: HttpEndpointEnabled
    EnableIAMDatabaseAuthentication: IAMDatabaseAuthenticationEnabled
    EnableLocalWriteForwarding: LocalWriteForwardingStatus
    IamAuthEnabled: IAMDatabaseAuthenticationEnabled
    ManageMasterUserPassword: MasterUserSecret
    ScalingConfiguration: ScalingConfigurationInfo
    ServerlessScalingConfiguration: ServerlessV2ScalingConfiguration
    VpcSecurityGroupIds: VpcSecurityGroups
  kinds: {DBInstanceParameterGroupName: db-instance}
  waived:
    AvailabilityZones: RDS spreads the storage over three zones of its choice
    DeleteAutomatedBackups: it steers one call, and is not kept
    MasterUserAuthenticationType: RDS sets it up within the database, and so the snapshot has it
    "Restore*": it says what the data was first made from
    SnapshotIdentifier: it says what the data was first made from
    "Source*": it says what the data was first made from
    UseLatestRestorableTime: it says what the data was first made from
    DescribeDBClusterBacktracks: it is a history
replies:
  - DescribeDBClusters:
      DBClusters:
        - DBClusterIdentifier: app-cluster
          DBClusterArn: arn:aws:rds:us-east-1:123456789012:cluster:app-cluster
          Status: available
          Engine: aurora-postgresql
          DBClusterMembers: [{DBInstanceIdentifier: app-writer}]
          DBSubnetGroup: app-subnets
          VpcSecurityGroups: [{VpcSecurityGroupId: sg-00000001}]
          DBClusterParameterGroup: app-cluster-parameters
          DBClusterOptionGroupMemberships: [{DBClusterOptionGroupName: app-options}]
          AssociatedRoles: [{RoleArn: "arn:aws:iam::123456789012:role/app"}]
          MonitoringRoleArn: arn:aws:iam::123456789012:role/app
          ReplicationSourceIdentifier: arn:aws:rds:us-east-1:123456789012:db:app-db
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          PerformanceInsightsKMSKeyId: 11111111-1111-1111-1111-111111111111
          MasterUserSecret: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
          EnabledCloudwatchLogsExports: [postgresql]
          DomainMemberships: [{Domain: d-9000000001, IAMRoleName: app}]
          ActivityStreamKinesisStreamName: app-stream
          ActivityStreamKmsKeyId: 11111111-1111-1111-1111-111111111111
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /aws/rds/cluster/app-cluster/postgresql}]}
