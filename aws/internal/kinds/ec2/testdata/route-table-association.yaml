moto: true
replies:
  - DescribeRouteTables:
      RouteTables:
        - RouteTableId: rtb-00000004
          VpcId: vpc-00000001
          Associations:
            - {RouteTableAssociationId: rtbassoc-00000001, SubnetId: subnet-00000001}
            - {RouteTableAssociationId: rtbassoc-00000002, GatewayId: igw-00000002}
  - AssociateRouteTable: {AssociationId: rtbassoc-00000001}
