moto: true
settings:
  fields: {AccessPointTags: Tags}
  waived:
    ClientToken: it steers one call, and is not kept
replies:
  - DescribeAccessPoints:
      AccessPoints:
        - AccessPointId: fsap-00000001
          AccessPointArn: arn:aws:elasticfilesystem:us-east-1:123456789012:access-point/fsap-00000001
          FileSystemId: fs-00000001
