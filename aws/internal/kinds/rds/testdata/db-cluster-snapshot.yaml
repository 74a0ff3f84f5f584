moto: true
replies:
  - DescribeDBClusterSnapshots:
      DBClusterSnapshots:
        - DBClusterSnapshotIdentifier: app-cluster-before
          DBClusterSnapshotArn: arn:aws:rds:us-east-1:123456789012:cluster-snapshot:app-cluster-before
          DBClusterIdentifier: app-cluster
          SnapshotType: manual
          KmsKeyId: 11111111-1111-1111-1111-111111111111
