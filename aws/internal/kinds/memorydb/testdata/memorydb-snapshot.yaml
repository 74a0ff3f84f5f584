replies:
  - DescribeSnapshots:
      Snapshots: [{Name: ledger-before, ARN: "arn:aws:memorydb:us-east-1:123456789012:snapshot/ledger-before", Source: manual, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
