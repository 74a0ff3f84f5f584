moto: true
settings:
  fields: {SubnetGroupName: Name, SubnetIds: Subnets}
replies:
  - DescribeSubnetGroups:
      SubnetGroups:
        - Name: ledger-subnets
          ARN: arn:aws:memorydb:us-east-1:123456789012:subnetgroup/ledger-subnets
          VpcId: vpc-00000001
          Subnets: [{Identifier: subnet-00000001, AvailabilityZone: {Name: us-east-1a}}]
