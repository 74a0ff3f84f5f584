moto: true
replies:
  - DescribeVpnConnections:
      VpnConnections:
        - {VpnConnectionId: vpn-00000001, CustomerGatewayId: cgw-00000001, VpnGatewayId: vgw-00000002}
        - VpnConnectionId: vpn-00000002
          CustomerGatewayId: cgw-00000001
          TransitGatewayId: tgw-00000001
          Options: {TunnelOptions: [{LogOptions: {CloudWatchLogOptions: {LogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log"}}}]}
