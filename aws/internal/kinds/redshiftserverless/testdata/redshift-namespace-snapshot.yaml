replies:
  - ListSnapshots:
      Snapshots: [{SnapshotName: sales-before, SnapshotArn: "arn:aws:redshift-serverless:us-east-1:123456789012:snapshot/1", NamespaceName: sales, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
