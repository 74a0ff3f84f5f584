settings:
  fields: {Description: CacheSubnetGroupDescription, SubnetIds: Subnets}
replies:
  - DescribeCacheSubnetGroups:
      CacheSubnetGroups:
        - CacheSubnetGroupName: app-cache-subnets
          ARN: arn:aws:elasticache:us-east-1:123456789012:subnetgroup:app-cache-subnets
          VpcId: vpc-00000001
          Subnets: [{SubnetIdentifier: subnet-00000001, SubnetAvailabilityZone: {Name: us-east-1a}}]
