moto: true
settings:
  fields: {Ipv4NetmaskLength: CidrBlock, Ipv6NetmaskLength: Ipv6CidrBlock}
  waived: {"*IpamPoolId": "it only chooses the range, and the copy is given the same one"}
replies:
  - DescribeSubnets:
      Subnets: [{SubnetId: subnet-00000001, VpcId: vpc-00000001, CidrBlock: 10.0.1.0/24, AvailabilityZone: us-east-1a}]
  - CreateSubnet: {Subnet: {SubnetId: subnet-00000001}}
