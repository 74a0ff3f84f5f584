moto: true
replies:
  - ListBackups:
      BackupSummaries:
        - BackupName: before-migration
          BackupArn: arn:aws:dynamodb:us-east-1:123456789012:table/legacy-orders/backup/01700000000000-a1b2c3d4
          TableName: legacy-orders
          BackupStatus: AVAILABLE
          BackupType: USER
          BackupSizeBytes: 10737418240
  - DescribeBackup:
      BackupDescription:
        SourceTableFeatureDetails:
          SSEDescription: {KMSMasterKeyArn: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"}
    when: 01700000000000-a1b2c3d4
