moto: true
settings:
  fields:
    AvailabilityZoneRelocation: AvailabilityZoneRelocationStatus
    ClusterParameterGroupName: ParameterGroupName
    "DeferMaintenance*": DeferredMaintenanceWindows
    LoggingProperties: Logging
    ManageMasterPassword: MasterPasswordSecretKmsKeyId
    NamespaceResourcePolicy: HasNamespacePolicy
    "SnapshotCopy*": ClusterSnapshotCopyStatus
    VpcSecurityGroupIds: VpcSecurityGroups
  waived:
    Classic: it steers one call, and is not kept
    ResourceAction: it steers one call, and is not kept
    RevisionTarget: it steers one call, and is not kept
    RotateEncryptionKey: it steers one call, and is not kept
    OwnerAccount: it says what the data was first made from
    SnapshotClusterIdentifier: it says what the data was first made from
    SnapshotIdentifier: it says what the data was first made from
    DescribeResize: it is a history
replies:
  - DescribeClusters:
      Clusters:
        - ClusterIdentifier: warehouse
          ClusterStatus: available
          NodeType: ra3.large
          NumberOfNodes: 2
          VpcId: vpc-00000001
          AvailabilityZone: us-east-1a
          ClusterSubnetGroupName: warehouse-subnets
          VpcSecurityGroups: [{VpcSecurityGroupId: sg-00000001}]
          IamRoles: [{IamRoleArn: "arn:aws:iam::123456789012:role/app"}]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          MasterPasswordSecretKmsKeyId: 11111111-1111-1111-1111-111111111111
          CustomDomainCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/app
  - DescribeLoggingStatus: {LoggingEnabled: true, BucketName: app-bucket, LogDestinationType: s3}
    when: warehouse
