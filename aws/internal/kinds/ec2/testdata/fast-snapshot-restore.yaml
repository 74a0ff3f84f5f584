replies:
  - DescribeFastSnapshotRestores:
      FastSnapshotRestores:
        - {SnapshotId: snap-0000f001, AvailabilityZone: us-east-1a, State: enabled, OwnerId: "123456789012"}
        - {SnapshotId: snap-0000f001, AvailabilityZone: us-east-1b, State: disabled, OwnerId: "123456789012"}
  - DescribeSnapshots: {Snapshots: [{SnapshotId: snap-0000f001, VolumeSize: 8}]}
