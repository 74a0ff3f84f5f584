moto: true
replies:
  - DescribeTransitGatewayRouteTables:
      TransitGatewayRouteTables:
        - {TransitGatewayRouteTableId: tgw-rtb-00000001, TransitGatewayId: tgw-00000001}
        - {TransitGatewayRouteTableId: tgw-rtb-00000002, TransitGatewayId: tgw-00000001, DefaultAssociationRouteTable: true}
