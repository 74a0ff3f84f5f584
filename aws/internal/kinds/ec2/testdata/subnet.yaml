moto: true
replies:
  - DescribeSubnets:
      Subnets: [{SubnetId: subnet-00000001, VpcId: vpc-00000001, CidrBlock: 10.0.1.0/24, AvailabilityZone: us-east-1a}]
  - CreateSubnet: {Subnet: {SubnetId: subnet-00000001}}
