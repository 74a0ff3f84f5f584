moto: true
settings:
  fields: {GroupDescription: Description, SecurityGroupEgress: IpPermissionsEgress, SecurityGroupIngress: IpPermissions}
replies:
  - DescribeSecurityGroups:
      SecurityGroups:
        - GroupId: sg-00000001
          GroupName: app
          Description: The application
          VpcId: vpc-00000001
          IpPermissions: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, PrefixListIds: [{PrefixListId: pl-00000001}]}]
        - {GroupId: sg-00000002, GroupName: default, VpcId: vpc-00000001}
  - CreateSecurityGroup: {GroupId: sg-00000001}
