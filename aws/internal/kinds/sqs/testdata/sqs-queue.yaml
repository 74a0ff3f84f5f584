moto: true
settings:
  fields:
    ContentBasedDeduplication: Attributes
    DeduplicationScope: Attributes
    DelaySeconds: Attributes
    "Fifo*": Attributes
    "Kms*": Attributes
    MaximumMessageSize: Attributes
    MessageRetentionPeriod: Attributes
    ReceiveMessageWaitTimeSeconds: Attributes
    "Redrive*": Attributes
    SqsManagedSseEnabled: Attributes
    VisibilityTimeout: Attributes
    QueueName: URL
replies:
  - ListDeadLetterSourceQueues: {QueueUrls: [https://sqs.us-east-1.amazonaws.com/123456789012/app-jobs]}
    when: app-failed
  - ListQueues:
      QueueUrls: [https://sqs.us-east-1.amazonaws.com/123456789012/app-jobs, https://sqs.us-east-1.amazonaws.com/123456789012/app-failed]
  - GetQueueAttributes:
      Attributes:
        QueueArn: arn:aws:sqs:us-east-1:123456789012:app-jobs
        KmsMasterKeyId: 11111111-1111-1111-1111-111111111111
        Policy: '{"Statement": [{"Effect": "Allow", "Principal": {"AWS": "arn:aws:sts::123456789012:assumed-role/app/nightly"}}]}'
        RedrivePolicy: '{"deadLetterTargetArn": "arn:aws:sqs:us-east-1:123456789012:app-failed"}'
    when: app-jobs
  - GetQueueAttributes:
      Attributes: {QueueArn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}
    when: app-failed
