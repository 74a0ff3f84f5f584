moto: true
settings:
  fields: {SourceArn: EventSourceArn}
replies:
  - ListArchives:
      Archives: [{ArchiveName: history, EventCount: 40, RetentionDays: 30, EventSourceArn: "arn:aws:events:us-east-1:123456789012:event-bus/app-bus"}]
  - DescribeArchive: {KmsKeyIdentifier: 11111111-1111-1111-1111-111111111111}
  - ListRules:
      Rules:
        - &feed
          Name: Events-Archive-history
          Arn: arn:aws:events:us-east-1:123456789012:rule/Events-Archive-history
          State: ENABLED
          ManagedBy: prod.vhs.events.aws.internal
    when: '"default"'
  - DescribeRule: *feed
    when: Events-Archive-history
