replies:
  - DescribeBackups:
      Backups: [{BackupId: backup-00000001, ResourceARN: "arn:aws:fsx:us-east-1:123456789012:backup/backup-00000001", Type: USER_INITIATED, KmsKeyId: 11111111-1111-1111-1111-111111111111}]
