settings:
  fields: {BackupSelection: Selection}
replies:
  - ListBackupSelections:
      BackupSelectionsList: [{SelectionId: selection-1, SelectionName: tables, BackupPlanId: plan-1, IamRoleArn: "arn:aws:iam::123456789012:role/app"}]
  - GetBackupSelection:
      BackupSelection:
        SelectionName: tables
        IamRoleArn: arn:aws:iam::123456789012:role/app
        Resources: ["arn:aws:dynamodb:us-east-1:123456789012:table/app-table"]
  - CreateBackupSelection: {SelectionId: selection-1}
