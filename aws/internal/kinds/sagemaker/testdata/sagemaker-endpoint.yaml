replies:
  - ListEndpoints: {Endpoints: [{EndpointName: ranker}]}
  - DescribeEndpoint:
      EndpointName: ranker
      EndpointArn: arn:aws:sagemaker:us-east-1:123456789012:endpoint/ranker
      EndpointStatus: InService
      EndpointConfigName: ranker-config
      ProductionVariants: [{VariantName: all, CurrentInstanceCount: 2}]
    when: ranker
