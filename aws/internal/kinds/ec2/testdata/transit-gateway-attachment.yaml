moto: true
replies:
  - DescribeTransitGatewayAttachments:
      TransitGatewayAttachments:
        - TransitGatewayAttachmentId: tgw-attach-00000001
          TransitGatewayId: tgw-00000001
          ResourceType: vpc
          ResourceId: vpc-00000001
          Association: {TransitGatewayRouteTableId: tgw-rtb-00000001}
        - {TransitGatewayAttachmentId: tgw-attach-00000002, TransitGatewayId: tgw-00000001, ResourceType: vpn, ResourceId: vpn-00000002}
        - TransitGatewayAttachmentId: tgw-attach-00000003
          TransitGatewayId: tgw-00000001
          ResourceType: connect
          ResourceId: tgw-attach-00000001
  - DescribeTransitGatewayVpcAttachments:
      TransitGatewayVpcAttachments: [{TransitGatewayAttachmentId: tgw-attach-00000001, SubnetIds: [subnet-00000001]}]
