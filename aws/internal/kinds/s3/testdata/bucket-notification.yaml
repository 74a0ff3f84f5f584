moto: true
delete:
  PutBucketNotificationConfiguration:
    by: [Bucket]
    why: the call puts back the bucket's other notifications, and leaves this one out
replies:
  - ListBuckets: {Buckets: [{Name: uploads}]}
  - GetBucketNotificationConfiguration:
      QueueConfigurations: [{Id: arrived, QueueArn: "arn:aws:sqs:us-east-1:123456789012:app-jobs", Events: ["s3:ObjectCreated:*"]}]
    when: uploads
