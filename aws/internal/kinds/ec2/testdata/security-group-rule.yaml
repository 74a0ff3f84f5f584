moto: true
settings:
  fields: {CidrIp: CidrIpv4, "*PrefixListId": PrefixListId, "[SD]*SecurityGroup[INO]*": ReferencedGroupInfo}
  waived: {DescribeSecurityGroupReferences: it lists the rules of other VPCs}
replies:
  - DescribeSecurityGroups:
      SecurityGroups:
        - GroupId: sg-00000003
          VpcId: vpc-00000001
          IpPermissions: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, UserIdGroupPairs: [{GroupId: sg-00000001}]}]
          IpPermissionsEgress: [{IpProtocol: "-1", UserIdGroupPairs: [{GroupId: sg-00000002, VpcPeeringConnectionId: pcx-00000001}]}]
  - DescribeSecurityGroupRules:
      SecurityGroupRules:
        - SecurityGroupRuleId: sgr-00000001
          GroupId: sg-00000003
          IpProtocol: tcp
          FromPort: 5432
          ToPort: 5432
          ReferencedGroupInfo: {GroupId: sg-00000001}
        - SecurityGroupRuleId: sgr-00000002
          GroupId: sg-00000003
          IsEgress: true
          IpProtocol: "-1"
          ReferencedGroupInfo: {GroupId: sg-00000002, VpcPeeringConnectionId: pcx-00000001}
