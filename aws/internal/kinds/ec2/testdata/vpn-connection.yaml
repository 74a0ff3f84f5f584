moto: true
replies:
  - DescribeVpnConnections:
      VpnConnections:
        - {VpnConnectionId: vpn-00000001, CustomerGatewayId: cgw-00000001, VpnGatewayId: vgw-00000002}
        - {VpnConnectionId: vpn-00000002, CustomerGatewayId: cgw-00000001, TransitGatewayId: tgw-00000001}
