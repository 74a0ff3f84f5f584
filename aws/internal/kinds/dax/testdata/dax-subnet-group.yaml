settings:
  fields: {SubnetIds: Subnets}
replies:
  - DescribeSubnetGroups:
      SubnetGroups:
        - SubnetGroupName: hot-subnets
          VpcId: vpc-00000001
          Subnets: [{SubnetIdentifier: subnet-00000001, SubnetAvailabilityZone: us-east-1a}]
