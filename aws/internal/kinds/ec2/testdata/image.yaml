moto: true
settings:
  waived:
    GetImageAncestry: it is a history
    GetImageFindings: they are the results of a scan
replies:
  - DescribeImages:
      Images: [{ImageId: ami-00000001, Name: app, BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001}}]}]
  - rbin.ListRules: {Rules: [{Identifier: image-rule}]}
    when: EC2_IMAGE
  - rbin.GetRule: {ResourceType: EC2_IMAGE, Status: available, RetentionPeriod: {RetentionPeriodValue: 7}}
    when: image-rule
