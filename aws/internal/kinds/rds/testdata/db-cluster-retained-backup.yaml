delete:
  DeleteDBClusterAutomatedBackup:
    by: [DbClusterResourceId]
    why: the call takes the resource id of the backup's cluster, and no ARN
replies:
  - DescribeDBClusterAutomatedBackups:
      DBClusterAutomatedBackups:
        - DBClusterAutomatedBackupsArn: arn:aws:rds:us-east-1:123456789012:cluster-auto-backup:cab-1
          DBClusterIdentifier: old-cluster
          DbClusterResourceId: cluster-OLD
          Status: retained
          KmsKeyId: 11111111-1111-1111-1111-111111111111
