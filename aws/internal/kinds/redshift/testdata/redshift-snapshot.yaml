delete:
  DeleteClusterSnapshot:
    also: [SnapshotClusterIdentifier]
    why: a policy that names the snapshot's cluster needs it
replies:
  - DescribeClusterSnapshots:
      Snapshots: [{SnapshotIdentifier: warehouse-before, ClusterIdentifier: warehouse, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
