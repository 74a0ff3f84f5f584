replies:
  - DescribeDBInstanceAutomatedBackups:
      DBInstanceAutomatedBackups:
        - DBInstanceAutomatedBackupsArn: arn:aws:rds:us-east-1:123456789012:auto-backup:ab-1
          DBInstanceIdentifier: old-db
          Status: retained
          OptionGroupName: app-options
          KmsKeyId: 11111111-1111-1111-1111-111111111111
