moto: true
replies:
  - ListTopics: {Topics: [{TopicArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}]}
  - GetTopicAttributes:
      Attributes:
        DisplayName: App
        KmsMasterKeyId: 11111111-1111-1111-1111-111111111111
        SQSFailureFeedbackRoleArn: arn:aws:iam::123456789012:role/app
    when: app-topic
