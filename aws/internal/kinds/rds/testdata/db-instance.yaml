moto: true
settings:
  fields:
    "AutomaticBackupReplication*": DBInstanceAutomatedBackupsReplications
    "Domain*": DomainMemberships
    EnableCloudwatchLogsExports: EnabledCloudwatchLogsExports
    EnableIAMDatabaseAuthentication: IAMDatabaseAuthenticationEnabled
    EnablePerformanceInsights: PerformanceInsightsEnabled
    ManageMasterUserPassword: MasterUserSecret
    TdeCredentialPassword: TdeCredentialArn
    UseDefaultProcessorFeatures: ProcessorFeatures
  waived:
    AllowMajorVersionUpgrade: it steers one call, and is not kept
    ApplyImmediately: it steers one call, and is not kept
    CertificateRotationRestart: it steers one call, and is not kept
    DeleteAutomatedBackups: it steers one call, and is not kept
    AvailabilityZone: a restore asks for it, and RDS chooses it for a Multi-AZ database or a member of a cluster
    MasterUserAuthenticationType: RDS sets it up within the database, and so the snapshot has it
    "*SnapshotIdentifier": it says what the data was first made from
    RestoreTime: it says what the data was first made from
    "Source*": it says what the data was first made from
    UseLatestRestorableTime: it says what the data was first made from
    DescribeDBLogFiles: they are logs
    DescribeValidDBInstanceModifications: it lists what could be set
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
        - DBInstanceIdentifier: payroll
          Engine: sqlserver-se
          DomainMemberships: [{Domain: d-9000000001, IAMRoleName: app}]
          ActivityStreamKinesisStreamName: app-stream
          ActivityStreamKmsKeyId: 11111111-1111-1111-1111-111111111111
        - DBInstanceIdentifier: ledger
          Engine: sqlserver-se
          DomainMemberships: [{FQDN: corp.example.com, AuthSecretArn: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}]
        - {DBInstanceIdentifier: app-writer, Engine: aurora-postgresql, DBClusterIdentifier: app-cluster}
        - {DBInstanceIdentifier: world-writer, Engine: aurora-postgresql, DBClusterIdentifier: world-primary}
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /aws/rds/instance/app-db/postgresql}]}
