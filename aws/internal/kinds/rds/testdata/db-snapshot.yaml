moto: true
replies:
  - DescribeDBSnapshots:
      DBSnapshots:
        - DBSnapshotIdentifier: app-db-before
          DBSnapshotArn: arn:aws:rds:us-east-1:123456789012:snapshot:app-db-before
          DBInstanceIdentifier: app-db
          SnapshotType: manual
          OptionGroupName: app-options
          KmsKeyId: 11111111-1111-1111-1111-111111111111
