moto: true
replies:
  - DescribeTrails:
      TrailList:
        - Name: audit
          TrailARN: arn:aws:cloudtrail:us-east-1:123456789012:trail/audit
          HomeRegion: us-east-1
          S3BucketName: app-bucket
          CloudWatchLogsLogGroupArn: arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*
          CloudWatchLogsRoleArn: arn:aws:iam::123456789012:role/app
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          SnsTopicARN: arn:aws:sns:us-east-1:123456789012:app-topic
        - {Name: everywhere, HomeRegion: us-west-2, TrailARN: "arn:aws:cloudtrail:us-east-1:123456789012:trail/audit"}
  - GetTrailStatus: {IsLogging: true}
