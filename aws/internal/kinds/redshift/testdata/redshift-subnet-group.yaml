moto: true
settings:
  fields: {SubnetIds: Subnets}
  waived:
    GetResourcePolicy: only a namespace has one
replies:
  - DescribeClusterSubnetGroups:
      ClusterSubnetGroups:
        - ClusterSubnetGroupName: warehouse-subnets
          VpcId: vpc-00000001
          Subnets: [{SubnetIdentifier: subnet-00000001, SubnetAvailabilityZone: {Name: us-east-1a}}]
