replies:
  - ListProvisionedModelThroughputs:
      ProvisionedModelSummaries:
        - ProvisionedModelName: summaries
          ProvisionedModelArn: arn:aws:bedrock:us-east-1:123456789012:provisioned-model/a1b2c3d4e5f6
          FoundationModelArn: arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-lite-v1:0:300k
          Status: InService
          ModelUnits: 1
