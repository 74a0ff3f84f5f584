moto: true
replies:
  - ListTables: {TableNames: [app-table]}
  - DescribeTable:
      Table:
        TableName: app-table
        TableArn: arn:aws:dynamodb:us-east-1:123456789012:table/app-table
        TableStatus: ACTIVE
        SSEDescription: {KMSMasterKeyArn: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"}
    when: app-table
  - ListBackups:
      BackupSummaries:
        - {BackupName: final, BackupStatus: AVAILABLE, BackupArn: "arn:aws:dynamodb:us-east-1:123456789012:table/app-table/backup/1"}
