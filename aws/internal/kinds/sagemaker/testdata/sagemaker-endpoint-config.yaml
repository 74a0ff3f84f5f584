replies:
  - ListEndpointConfigs: {EndpointConfigs: [{EndpointConfigName: ranker}]}
  - DescribeEndpointConfig:
      EndpointConfigName: ranker
      EndpointConfigArn: arn:aws:sagemaker:us-east-1:123456789012:endpoint-config/ranker
      ExecutionRoleArn: "arn:aws:iam::123456789012:role/app"
      KmsKeyId: 11111111-1111-1111-1111-111111111111
      ProductionVariants: [{VariantName: all, ModelName: ranker, InstanceType: ml.m5.large}]
    when: ranker
