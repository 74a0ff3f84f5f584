moto: true
replies:
  - ListBuckets: {Buckets: [{Name: app-bucket}, {Name: app-copies}]}
  - GetBucketEncryption:
      ServerSideEncryptionConfiguration:
        Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: 11111111-1111-1111-1111-111111111111}}]
    when: app-bucket
  - GetBucketLogging: {LoggingEnabled: {TargetBucket: app-copies, TargetPrefix: logs/}}
    when: app-bucket
  - GetBucketReplication:
      ReplicationConfiguration:
        Role: arn:aws:iam::123456789012:role/app
        Rules: [{Status: Enabled, Destination: {Bucket: "arn:aws:s3:::app-copies"}}]
    when: app-bucket
