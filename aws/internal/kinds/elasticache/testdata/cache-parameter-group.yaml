settings:
  fields: {Properties: Settings}
replies:
  - DescribeCacheParameterGroups:
      CacheParameterGroups:
        - CacheParameterGroupName: app-cache-parameters
          CacheParameterGroupFamily: redis7
          ARN: arn:aws:elasticache:us-east-1:123456789012:parametergroup:app-cache-parameters
  - DescribeCacheParameters: {Parameters: [{ParameterName: timeout, ParameterValue: "300"}]}
