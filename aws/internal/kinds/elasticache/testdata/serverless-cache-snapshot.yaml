replies:
  - DescribeServerlessCacheSnapshots:
      ServerlessCacheSnapshots:
        - ServerlessCacheSnapshotName: carts-before
          ARN: arn:aws:elasticache:us-east-1:123456789012:serverlesscachesnapshot:carts-before
          SnapshotType: manual
          KmsKeyId: 11111111-1111-1111-1111-111111111111
