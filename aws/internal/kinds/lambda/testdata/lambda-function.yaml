moto: true
replies:
  - ListFunctions:
      Functions:
        - &function
          FunctionName: app-function
          FunctionArn: arn:aws:lambda:us-east-1:123456789012:function:app-function
          Version: $LATEST
          PackageType: Image
          Role: arn:aws:iam::123456789012:role/app
          VpcConfig: {VpcId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
          LoggingConfig: {LogGroup: /app/log}
          KMSKeyArn: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
          DeadLetterConfig: {TargetArn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}
          FileSystemConfigs: [{Arn: "arn:aws:elasticfilesystem:us-east-1:123456789012:access-point/fsap-00000001"}]
          Layers: [{Arn: "arn:aws:lambda:us-east-1:123456789012:layer:app-layer:1"}]
          Environment: {Variables: {BUCKET: app-bucket}}
  - GetFunction:
      Configuration: *function
      Code: {ImageUri: "123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:latest"}
    when: app-function
  - GetPolicy: {Policy: '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}}]}'}
    when: app-function
  - ListFunctionEventInvokeConfigs:
      FunctionEventInvokeConfigs: [{DestinationConfig: {OnSuccess: {Destination: "arn:aws:sqs:us-east-1:123456789012:app-jobs"}}}]
    when: app-function
