moto: true
settings:
  waived:
    SnapshotId: it says what the data was first made from
    SourceVolumeId: it says what the data was first made from
    VolumeInitializationRate: it steers one call, and is not kept
replies:
  - DescribeVolumes:
      Volumes:
        - VolumeId: vol-00000001
          AvailabilityZone: us-east-1a
          VolumeType: gp3
          State: available
          Size: 100
          Iops: 4000
          Encrypted: true
          KmsKeyId: 11111111-1111-1111-1111-111111111111
        - {VolumeId: vol-00000002, Size: 8, Attachments: [{InstanceId: i-00000001, DeleteOnTermination: true}]}
        - {VolumeId: vol-00000003, Size: 8, Attachments: [{InstanceId: i-00000001}]}
        - VolumeId: vol-00000004
          Attachments: [{InstanceId: i-00000004}]
          Tags: [{Key: AWSRDSCustom, Value: custom-oracle}, {Key: Name, Value: do-not-delete-rds-custom-db-APPAPPAPPAPP-storage}]
  - DescribeSnapshots:
      Snapshots:
        - {SnapshotId: snap-00000009, VolumeId: vol-00000001, State: completed, Tags: [{Key: "unsnarl:final-snapshot", Value: final}]}
    when: unsnarl:final-snapshot
  - CreateVolume: {VolumeId: vol-00000001}
