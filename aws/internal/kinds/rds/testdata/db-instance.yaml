moto: true
replies:
  - DescribeDBInstances:
      DBInstances:
        - DBInstanceIdentifier: app-db
          DBInstanceArn: arn:aws:rds:us-east-1:123456789012:db:app-db
          DBInstanceStatus: available
          DBInstanceClass: db.m5.large
          Engine: postgres
          DbiResourceId: db-APPAPPAPPAPP
          AllocatedStorage: 20
          Endpoint: {Address: app-db.abc.us-east-1.rds.amazonaws.com, Port: 5432}
          AvailabilityZone: us-east-1a
          DBSubnetGroup:
            DBSubnetGroupName: app-subnets
            VpcId: vpc-00000001
            Subnets: [{SubnetIdentifier: subnet-00000001, SubnetAvailabilityZone: {Name: us-east-1a}}]
          VpcSecurityGroups: [{VpcSecurityGroupId: sg-00000001}]
          DBParameterGroups: [{DBParameterGroupName: app-parameters}]
          OptionGroupMemberships: [{OptionGroupName: app-options}]
          AssociatedRoles: [{RoleArn: "arn:aws:iam::123456789012:role/app", FeatureName: s3Import}]
          MonitoringRoleArn: arn:aws:iam::123456789012:role/app
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          PerformanceInsightsKMSKeyId: 11111111-1111-1111-1111-111111111111
          MasterUserSecret: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
          EnabledCloudwatchLogsExports: [postgresql]
        - {DBInstanceIdentifier: app-replica, Engine: postgres, ReadReplicaSourceDBInstanceIdentifier: app-db}
        - {DBInstanceIdentifier: payroll, Engine: sqlserver-se, DomainMemberships: [{Domain: d-9000000001}]}
        - {DBInstanceIdentifier: app-writer, Engine: aurora-postgresql, DBClusterIdentifier: app-cluster}
        - {DBInstanceIdentifier: world-writer, Engine: aurora-postgresql, DBClusterIdentifier: world-primary}
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /aws/rds/instance/app-db/postgresql}]}
