moto: true
replies:
  - ListAccessPoints:
      AccessPointList:
        - Name: reports-door
          AccessPointArn: arn:aws:s3:us-east-1:123456789012:accesspoint/reports-door
          Alias: reports-door-a1b2c3d4e5f6g7h8i9j0kuse1a-s3alias
          Bucket: app-reports
          NetworkOrigin: VPC
          VpcConfiguration: {VpcId: vpc-00000001}
    when: "123456789012"
  - s3.ListBuckets: {Buckets: [{Name: app-reports, BucketRegion: us-east-1}]}
