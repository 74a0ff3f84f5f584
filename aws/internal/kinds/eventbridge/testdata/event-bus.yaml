moto: true
settings:
  fields: {EventSourceName: Name} # a partner's bus has the name of its source
replies:
  - ListEventBuses:
      EventBuses:
        - {Name: default, Arn: "arn:aws:events:us-east-1:123456789012:event-bus/default"}
        - {Name: app-bus, Description: Orders, Arn: "arn:aws:events:us-east-1:123456789012:event-bus/app-bus"}
  - DescribeEventBus:
      Policy: '{"Statement": []}'
      KmsKeyIdentifier: 11111111-1111-1111-1111-111111111111
      DeadLetterConfig: {Arn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}
