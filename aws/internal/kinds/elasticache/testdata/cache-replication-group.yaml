moto: true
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
