moto: true
settings:
  fields:
    DeliveryPolicy: Attributes
    "FilterPolicy*": Attributes
    RawMessageDelivery: Attributes
    RedrivePolicy: Attributes
    SubscriptionRoleArn: Attributes
    Region: TopicArn
  waived:
    ReplayPolicy: it asks for one replay of the archive
replies:
  - ListSubscriptionsByTopic:
      Subscriptions:
        - SubscriptionArn: arn:aws:sns:us-east-1:123456789012:app-topic:1
          TopicArn: arn:aws:sns:us-east-1:123456789012:app-topic
          Protocol: sqs
          Endpoint: arn:aws:sqs:us-east-1:123456789012:app-jobs
        - SubscriptionArn: arn:aws:sns:us-east-1:123456789012:app-topic:2
          TopicArn: arn:aws:sns:us-east-1:123456789012:app-topic
          Protocol: https
          Endpoint: https://hooks.example.com/planted-secret
    when: app-topic
  - GetSubscriptionAttributes:
      Attributes:
        RawMessageDelivery: "true"
        RedrivePolicy: '{"deadLetterTargetArn": "arn:aws:sqs:us-east-1:123456789012:app-failed"}'
        SubscriptionRoleArn: arn:aws:iam::123456789012:role/app
    only: app-topic:1
  - {GetSubscriptionAttributes: {}, only: "app-topic:2"}
  - Subscribe: {SubscriptionArn: "arn:aws:sns:us-east-1:123456789012:app-topic:1"}
