replies:
  - DescribeClusterSnapshots:
      Snapshots: [{SnapshotIdentifier: warehouse-before, ClusterIdentifier: warehouse, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
