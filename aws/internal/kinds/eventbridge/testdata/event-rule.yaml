moto: true
settings:
  kinds: {Targets: event-target}
replies:
  - ListRules:
      Rules:
        - &placed
          Name: order-placed
          Arn: arn:aws:events:us-east-1:123456789012:rule/app-bus/order-placed
          State: ENABLED
          EventPattern: '{"source": ["shop"]}'
          RoleArn: arn:aws:iam::123456789012:role/app
    when: app-bus
  - DescribeRule: *placed
    when: [order-placed, '"app-bus"']
  - ListRules:
      Rules:
        - &nightly
          Name: Daily-task
          Arn: arn:aws:events:us-east-1:123456789012:rule/Daily-task
          State: ENABLED
          ScheduleExpression: rate(1 day)
    when: '"default"'
  - DescribeRule: *nightly
    when: [Daily-task, '"default"']
