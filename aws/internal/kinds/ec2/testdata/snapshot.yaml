moto: true
listsWithout: {DescribeVolumes: "it only shows whose volume has gone, and without it no snapshot is called an orphan"}
replies:
  - DescribeSnapshots:
      Snapshots: [{SnapshotId: snap-00000001, VolumeId: vol-00000001, VolumeSize: 100, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
  - rbin.ListRules: {Rules: [{Identifier: snapshot-rule}]}
    when: EBS_SNAPSHOT
  - rbin.GetRule: {ResourceType: EBS_SNAPSHOT, Status: available, RetentionPeriod: {RetentionPeriodValue: 7}}
    when: snapshot-rule
