moto: true
settings:
  fields: {Ipv4NetmaskLength: CidrBlock, VpcEncryptionControl: EncryptionControl}
  kinds: {DescribeStaleSecurityGroups: security-group-rule, GetSecurityGroupsForVpc: security-group}
  waived:
    Ipv4IpamPoolId: it only chooses the range, and the copy is given the same one
    GetVpcResourcesBlockingEncryptionEnforcement: it lists other resources
replies:
  - DescribeVpcs: {Vpcs: [{VpcId: vpc-00000001, CidrBlock: 10.0.0.0/16, InstanceTenancy: default, DhcpOptionsId: dopt-00000001}]}
  - CreateVpc: {Vpc: {VpcId: vpc-00000001}}
