moto: true
replies:
  - DescribeNetworkAcls:
      NetworkAcls:
        - NetworkAclId: acl-00000001
          VpcId: vpc-00000001
          Entries: [{RuleNumber: 100, Egress: false, Protocol: "-1", RuleAction: allow, CidrBlock: 10.0.0.0/16}]
        - {NetworkAclId: acl-00000002, VpcId: vpc-00000001, IsDefault: true}
  - CreateNetworkAcl: {NetworkAcl: {NetworkAclId: acl-00000001}}
