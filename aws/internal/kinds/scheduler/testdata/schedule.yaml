moto: true
settings:
  kinds: {GetScheduleGroup: schedule-group}
replies:
  - ListSchedules:
      Schedules: [{Name: invoices, GroupName: billing}]
  - GetSchedule:
      Name: invoices
      GroupName: billing
      Arn: arn:aws:scheduler:us-east-1:123456789012:schedule/billing/invoices
      State: ENABLED
      ScheduleExpression: rate(1 day)
      ScheduleExpressionTimezone: Europe/Paris
      FlexibleTimeWindow: {Mode: "OFF"}
      KmsKeyArn: 11111111-1111-1111-1111-111111111111
      Target:
        Arn: arn:aws:ecs:us-east-1:123456789012:cluster/app
        RoleArn: arn:aws:iam::123456789012:role/app
        DeadLetterConfig: {Arn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}
        EcsParameters:
          TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
          NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}}
    when: invoices
