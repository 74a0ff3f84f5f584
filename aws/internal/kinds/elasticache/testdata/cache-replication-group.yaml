moto: true
settings:
  fields:
    AuthToken: AuthTokenEnabled
    AutomaticFailoverEnabled: AutomaticFailover
    CacheSecurityGroupNames: CacheSecurityGroups
    DataTieringEnabled: DataTiering
    MultiAZEnabled: MultiAZ
    NodeGroupConfiguration: NodeGroups
    NotificationTopicArn: TopicArn
    NumCacheClusters: NodeGroupMembers
    NumNodeGroups: NodeGroups
    ReplicasPerNodeGroup: NodeGroupMembers
    ReplicationGroupDescription: Description
    SecurityGroupIds: SecurityGroups
  waived:
    SnapshotArns: it says what the data was first made from
    SnapshotName: it says what the data was first made from
    PreferredCacheClusterAZs: it is a wish at creation, and ElastiCache places the members within the subnet group
    SnapshottingClusterId: ElastiCache chooses one of the new members
replies:
  - DescribeReplicationGroups:
      ReplicationGroups:
        - ReplicationGroupId: sessions
          ARN: arn:aws:elasticache:us-east-1:123456789012:replicationgroup:sessions
          Status: available
          MemberClusters: [sessions-001]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          LogDeliveryConfigurations:
            - DestinationDetails: {CloudWatchLogsDetails: {LogGroup: /app/log}}
            - DestinationDetails: {KinesisFirehoseDetails: {DeliveryStream: app-hose}}
