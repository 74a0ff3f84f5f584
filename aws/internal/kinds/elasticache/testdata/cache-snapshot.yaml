replies:
  - DescribeSnapshots:
      Snapshots:
        - SnapshotName: app-cache-before
          ARN: arn:aws:elasticache:us-east-1:123456789012:snapshot:app-cache-before
          CacheClusterId: app-cache
          SnapshotSource: manual
          KmsKeyId: 11111111-1111-1111-1111-111111111111
