moto: true
replies:
  - DescribeSnapshots:
      Snapshots: [{SnapshotId: snap-00000001, VolumeId: vol-00000001, VolumeSize: 100, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
