moto: true
replies:
  - DescribeTransitGateways: {TransitGateways: [{TransitGatewayId: tgw-00000001}]}
