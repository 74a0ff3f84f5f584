replies:
  - ListEnvironments: {Environments: [flows]}
  - GetEnvironment:
      Environment:
        Name: flows
        Arn: arn:aws:airflow:us-east-1:123456789012:environment/flows
        Status: AVAILABLE
        EnvironmentClass: mw1.small
        ExecutionRoleArn: "arn:aws:iam::123456789012:role/app"
        KmsKey: 11111111-1111-1111-1111-111111111111
        SourceBucketArn: arn:aws:s3:::app-bucket
        NetworkConfiguration: {SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
        LoggingConfiguration: {TaskLogs: {CloudWatchLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log"}}
