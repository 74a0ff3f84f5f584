replies:
  - DescribeTransitGatewayConnectPeers:
      TransitGatewayConnectPeers:
        - {TransitGatewayConnectPeerId: tgw-connect-peer-00000001, TransitGatewayAttachmentId: tgw-attach-00000003}
