moto: true
replies:
  - ListBackupVaults:
      BackupVaultList:
        - BackupVaultName: nightly-vault
          BackupVaultArn: arn:aws:backup:us-east-1:123456789012:backup-vault:nightly-vault
          EncryptionKeyArn: 11111111-1111-1111-1111-111111111111
          NumberOfRecoveryPoints: 5
  - GetBackupVaultNotifications: {SNSTopicArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}
