moto: true
replies:
  - DescribeVpnGateways: {VpnGateways: [{VpnGatewayId: vgw-00000001, Type: ipsec.1, AmazonSideAsn: 64512}]}
  - CreateVpnGateway: {VpnGateway: {VpnGatewayId: vgw-00000001}}
