moto: true
settings:
  fields:
    AZMode: PreferredAvailabilityZone
    PreferredAvailabilityZones: PreferredAvailabilityZone
    CacheSecurityGroupNames: CacheSecurityGroups
    ClusterName: CacheClusterId
    NotificationTopicArn: TopicArn
    VpcSecurityGroupIds: SecurityGroups
  waived:
    SnapshotArns: it says what the data was first made from
    SnapshotName: it says what the data was first made from
replies:
  - DescribeCacheClusters:
      CacheClusters:
        - CacheClusterId: app-cache
          ARN: arn:aws:elasticache:us-east-1:123456789012:cluster:app-cache
          CacheClusterStatus: available
          Engine: redis
          CacheNodeType: cache.t3.micro
          NumCacheNodes: 1
          PreferredAvailabilityZone: us-east-1a
          CacheSubnetGroupName: app-cache-subnets
          SecurityGroups: [{SecurityGroupId: sg-00000001}]
          CacheParameterGroup: {CacheParameterGroupName: app-cache-parameters}
          NotificationConfiguration: {TopicArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}
          LogDeliveryConfigurations:
            - DestinationDetails: {CloudWatchLogsDetails: {LogGroup: /app/log}}
            - DestinationDetails: {KinesisFirehoseDetails: {DeliveryStream: app-hose}}
        - {CacheClusterId: sessions-001, ReplicationGroupId: sessions, Engine: redis}
