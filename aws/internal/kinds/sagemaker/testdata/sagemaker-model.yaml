replies:
  - ListModels: {Models: [{ModelName: ranker-model}]}
  - DescribeModel:
      ModelName: ranker-model
      ModelArn: arn:aws:sagemaker:us-east-1:123456789012:model/ranker-model
      ExecutionRoleArn: "arn:aws:iam::123456789012:role/app"
      VpcConfig: {Subnets: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
      PrimaryContainer:
        Image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:1
        ModelDataUrl: s3://app-bucket/ranker.tar.gz
