moto: true
replies:
  - DescribeVpcs: {Vpcs: [{VpcId: vpc-00000001, CidrBlock: 10.0.0.0/16, InstanceTenancy: default, DhcpOptionsId: dopt-00000001}]}
  - CreateVpc: {Vpc: {VpcId: vpc-00000001}}
