replies:
  - DescribeSecurityGroupVpcAssociations:
      SecurityGroupVpcAssociations: [{GroupId: sg-00000003, VpcId: vpc-00000001, State: associated}]
