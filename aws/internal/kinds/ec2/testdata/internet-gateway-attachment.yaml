moto: true
settings:
  kinds: {VpnGatewayId: vpn-gateway-attachment}
replies:
  - DescribeInternetGateways:
      InternetGateways: [{InternetGatewayId: igw-00000002, Attachments: [{VpcId: vpc-00000001, State: available}]}]
