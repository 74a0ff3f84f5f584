moto: true
delete:
  ReplaceNetworkAclAssociation:
    also: [NetworkAclId]
    why: a subnet always has an ACL, so it goes back to its VPC's default
replies:
  - DescribeNetworkAcls:
      NetworkAcls:
        - NetworkAclId: acl-00000003
          VpcId: vpc-00000001
          Associations: [{NetworkAclAssociationId: aclassoc-00000001, SubnetId: subnet-00000001}]
  - DescribeNetworkAcls:
      NetworkAcls:
        - NetworkAclId: acl-00000002
          VpcId: vpc-00000001
          IsDefault: true
          Associations: [{NetworkAclAssociationId: aclassoc-00000002, SubnetId: subnet-00000001}]
    after: ReplaceNetworkAclAssociation
  - ReplaceNetworkAclAssociation: {NewAssociationId: aclassoc-00000003}
