moto: true
settings:
  fields: {DesiredShardLevelMetrics: ShardLevelMetrics, Name: StreamName, StreamEncryption: EncryptionType, WarmThroughputMiBps: TargetMiBps}
replies:
  - ListStreams: {StreamNames: [app-stream]}
  - DescribeStreamSummary:
      StreamDescriptionSummary:
        StreamName: app-stream
        StreamARN: arn:aws:kinesis:us-east-1:123456789012:stream/app-stream
        StreamStatus: ACTIVE
        OpenShardCount: 2
        RetentionPeriodHours: 48
        EncryptionType: KMS
        KeyId: 11111111-1111-1111-1111-111111111111
  - GetResourcePolicy:
      Policy: '{"Statement": [{"Effect": "Deny", "Action": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
    when: app-stream
