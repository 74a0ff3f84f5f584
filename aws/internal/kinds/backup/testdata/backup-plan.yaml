moto: true
replies:
  - ListBackupPlans:
      BackupPlansList: [{BackupPlanId: plan-1, BackupPlanName: daily, BackupPlanArn: "arn:aws:backup:us-east-1:123456789012:backup-plan:plan-1"}]
  - GetBackupPlan:
      BackupPlan:
        Rules: [{TargetBackupVaultName: nightly-vault}]
        ScanSettings: [{ScannerRoleArn: "arn:aws:iam::123456789012:role/app"}]
