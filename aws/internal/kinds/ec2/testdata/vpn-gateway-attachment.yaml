moto: true
replies:
  - DescribeVpnGateways:
      VpnGateways: [{VpnGatewayId: vgw-00000002, VpcAttachments: [{VpcId: vpc-00000001, State: attached}]}]
