replies:
  - ListEndpointConfigs: {EndpointConfigs: [{EndpointConfigName: ranker-config}]}
  - DescribeEndpointConfig:
      EndpointConfigName: ranker-config
      EndpointConfigArn: arn:aws:sagemaker:us-east-1:123456789012:endpoint-config/ranker-config
      ExecutionRoleArn: "arn:aws:iam::123456789012:role/app"
      KmsKeyId: 11111111-1111-1111-1111-111111111111
      ProductionVariants: [{VariantName: all, ModelName: ranker-model, InstanceType: ml.m5.large}]
    when: ranker
  - ListEndpointConfigs: {EndpointConfigs: [{EndpointConfigName: overnight-config}]}
  - DescribeEndpointConfig:
      EndpointConfigName: overnight-config
      EndpointConfigArn: arn:aws:sagemaker:us-east-1:123456789012:endpoint-config/overnight-config
      VpcConfig: {Subnets: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
      DataCaptureConfig: {DestinationS3Uri: "s3://app-bucket/requests"}
      AsyncInferenceConfig:
        OutputConfig:
          S3OutputPath: s3://app-bucket/results
          NotificationConfig: {ErrorTopic: "arn:aws:sns:us-east-1:123456789012:app-topic"}
    when: overnight
