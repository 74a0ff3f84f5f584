replies:
  - ListEndpointConfigs: {EndpointConfigs: [{EndpointConfigName: ranker-config}]}
  - DescribeEndpointConfig:
      EndpointConfigName: ranker-config
      EndpointConfigArn: arn:aws:sagemaker:us-east-1:123456789012:endpoint-config/ranker-config
      ExecutionRoleArn: "arn:aws:iam::123456789012:role/app"
      KmsKeyId: 11111111-1111-1111-1111-111111111111
      ProductionVariants: [{VariantName: all, ModelName: ranker-model, InstanceType: ml.m5.large}]
    when: ranker
