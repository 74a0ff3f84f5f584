moto: true
settings:
  fields:
    "*ContributorInsights*": Insights
    KinesisStreamSpecification: Destinations
    PointInTimeRecoverySpecification: PointInTimeRecovery
    "*OnDemandThroughputSettings": OnDemandThroughput
    "*ProvisionedThroughputSettings": ProvisionedThroughput
    ResourcePolicy: Policy
    SSESpecification: SSEDescription
    TimeToLiveSpecification: ExpiresBy
  kinds: {DescribeTableReplicaAutoScaling: scalable-target}
  waived:
    GlobalTableSourceArn: it only says where the first items come from
    ImportSourceSpecification: it only says where the first items come from
    WarmThroughput: it grows with traffic, and the review names one that is above a new table's
    GetItem: its final backup holds its items
replies:
  - ListTables: {TableNames: [app-table]}
  - DescribeTable:
      Table:
        TableName: app-table
        TableArn: arn:aws:dynamodb:us-east-1:123456789012:table/app-table
        TableStatus: ACTIVE
        SSEDescription: {KMSMasterKeyArn: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"}
        Replicas: [{RegionName: us-east-1, KMSMasterKeyId: 11111111-1111-1111-1111-111111111111}]
    when: app-table
  - DescribeKinesisStreamingDestination:
      KinesisDataStreamDestinations: [{StreamArn: "arn:aws:kinesis:us-east-1:123456789012:stream/app-stream", DestinationStatus: ACTIVE}]
    when: app-table
  - ListBackups:
      BackupSummaries:
        - {BackupName: final, BackupStatus: AVAILABLE, BackupArn: "arn:aws:dynamodb:us-east-1:123456789012:table/app-table/backup/1"}
    when: app-table
  - GetResourcePolicy:
      Policy: '{"Statement": [{"Effect": "Deny", "Action": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
    when: app-table
