replies:
  - ListApplications: {Applications: [{Id: 00spark}]}
  - GetApplication:
      Application:
        ApplicationId: 00spark
        Arn: arn:aws:emr-serverless:us-east-1:123456789012:/applications/00spark
        State: STARTED
        NetworkConfiguration: {SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
        ImageConfiguration: {ImageUri: "123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:1"}
        DiskEncryptionConfiguration: {EncryptionKeyArn: 11111111-1111-1111-1111-111111111111}
        MonitoringConfiguration:
          CloudWatchLoggingConfiguration: {Enabled: true, LogGroupName: /app/log, EncryptionKeyArn: 11111111-1111-1111-1111-111111111111}
          S3MonitoringConfiguration: {LogUri: "s3://app-bucket/spark/"}
    when: 00spark
  - GetApplication: {Application: {ApplicationId: 00spark, State: STOPPED}}
    when: 00spark
    after: StopApplication
