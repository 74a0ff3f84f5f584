moto: true
replies:
  - DescribeImages:
      Images: [{ImageId: ami-00000001, Name: app, BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001}}]}]
