replies:
  - ListPipes: {Pipes: [{Name: jobs-to-tasks}]}
  - DescribePipe:
      Name: jobs-to-tasks
      Arn: arn:aws:pipes:us-east-1:123456789012:pipe/jobs-to-tasks
      CurrentState: RUNNING
      DesiredState: RUNNING
      RoleArn: arn:aws:iam::123456789012:role/app
      KmsKeyIdentifier: 11111111-1111-1111-1111-111111111111
      Source: arn:aws:sqs:us-east-1:123456789012:app-jobs
      Enrichment: arn:aws:states:us-east-1:123456789012:stateMachine:app-flow
      Target: arn:aws:ecs:us-east-1:123456789012:cluster/app
      SourceParameters: {SelfManagedKafkaParameters: {Vpc: {Subnets: [subnet-00000001], SecurityGroup: [sg-00000001]}}}
      TargetParameters:
        EcsTaskParameters:
          TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
          NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}}
      LogConfiguration:
        FirehoseLogDestination: {DeliveryStreamArn: "arn:aws:firehose:us-east-1:123456789012:deliverystream/app-hose"}
        S3LogDestination: {BucketName: app-bucket}
