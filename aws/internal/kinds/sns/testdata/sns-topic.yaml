moto: true
settings:
  fields:
    ArchivePolicy: Attributes
    ContentBasedDeduplication: Attributes
    DeliveryStatusLogging: Attributes
    DisplayName: Attributes
    "Fifo*": Attributes
    SignatureVersion: Attributes
    TracingConfig: Attributes
    TopicName: TopicArn
  kinds: {Subscription: sns-subscription}
replies:
  - ListTopics: {Topics: [{TopicArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}]}
  - GetTopicAttributes:
      Attributes:
        DisplayName: App
        KmsMasterKeyId: 11111111-1111-1111-1111-111111111111
        Policy: '{"Statement": [{"Effect": "Deny", "Action": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
        SQSFailureFeedbackRoleArn: arn:aws:iam::123456789012:role/app
    when: app-topic
