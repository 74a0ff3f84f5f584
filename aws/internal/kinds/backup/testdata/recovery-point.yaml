replies:
  - ListRecoveryPointsByBackupVault:
      RecoveryPoints:
        - BackupVaultName: nightly-vault
          RecoveryPointArn: arn:aws:backup:us-east-1:123456789012:recovery-point:point-1
          ResourceName: app-table
          Status: COMPLETED
          IamRoleArn: arn:aws:iam::123456789012:role/app
          EncryptionKeyArn: 11111111-1111-1111-1111-111111111111
        - {BackupVaultName: nightly-vault, RecoveryPointArn: "arn:aws:ec2:us-east-1::snapshot/snap-0bac0001"}
        - {BackupVaultName: nightly-vault, RecoveryPointArn: "arn:aws:ec2:us-east-1::image/ami-0bac0001"}
        - {BackupVaultName: nightly-vault, RecoveryPointArn: "arn:aws:rds:us-east-1:123456789012:snapshot:awsbackup:job-1"}
        - {BackupVaultName: nightly-vault, RecoveryPointArn: "arn:aws:rds:us-east-1:123456789012:cluster-snapshot:awsbackup:job-2"}
        - {BackupVaultName: nightly-vault, RecoveryPointArn: &table "arn:aws:dynamodb:us-east-1:123456789012:table/nightly/backup/3"}
  - dynamodb.ListBackups: {BackupSummaries: [{BackupArn: *table, TableName: nightly, BackupType: AWS_BACKUP}]}
  - ec2.DescribeSnapshots: {Snapshots: [{SnapshotId: snap-0bac0001}]}
  - ec2.DescribeImages: {Images: [{ImageId: ami-0bac0001}]}
  - rds.DescribeDBSnapshots: {DBSnapshots: [{DBSnapshotIdentifier: "awsbackup:job-1", SnapshotType: awsbackup}]}
  - rds.DescribeDBClusterSnapshots: {DBClusterSnapshots: [{DBClusterSnapshotIdentifier: "awsbackup:job-2", SnapshotType: awsbackup}]}
