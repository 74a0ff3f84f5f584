moto: true
settings:
  fields:
    AccelerateConfiguration: Accelerated
    BucketEncryption: Encryption
    BucketName: Name
    CorsConfiguration: CORS
    "*IntelligentTiering*": Tiering
    LifecycleConfiguration: Lifecycle
    LoggingConfiguration: Logging
    ObjectLockConfiguration: Lock
    OwnershipControls: Ownership
    PublicAccessBlockConfiguration: PublicAccess
    ReplicationConfiguration: Replication
    VersioningConfiguration: Versioning
    WebsiteConfiguration: Website
    GetBucketLocation: BucketRegion
    GetBucketPolicyStatus: Policy
  kinds: {NotificationConfiguration: bucket-notification}
  waived:
    AccessControl: it is named as lost
    GetBucketAcl: it is named as lost
    "*Analytics*": it is named as lost
    "*Inventory*": it is named as lost
    "*Metadata*": it is named as lost
    "*Metrics*": it is named as lost
    "GetObject*": its objects are named as lost
    "ListObject*": its objects are named as lost
replies:
  - ListBuckets: {Buckets: [{Name: app-bucket, BucketRegion: us-east-1}, {Name: app-copies, BucketRegion: us-east-1}]}
  - GetBucketEncryption:
      ServerSideEncryptionConfiguration:
        Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: 11111111-1111-1111-1111-111111111111}}]
    when: app-bucket
  - GetBucketLogging: {LoggingEnabled: {TargetBucket: app-copies, TargetPrefix: logs/}}
    when: app-bucket
  - GetBucketReplication:
      ReplicationConfiguration:
        Role: arn:aws:iam::123456789012:role/app
        Rules:
          - Status: Enabled
            Destination:
              Bucket: arn:aws:s3:::app-copies
              EncryptionConfiguration: {ReplicaKmsKeyID: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"}
    when: app-bucket
  - GetBucketPolicy:
      Policy: '{"Statement": [{"Effect": "Deny", "Action": "s3:GetObject", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
    when: app-bucket
