moto: true
replies:
  - DescribeRouteTables:
      RouteTables:
        - RouteTableId: rtb-00000001
          VpcId: vpc-00000001
          Routes:
            - {DestinationCidrBlock: 10.0.0.0/16, GatewayId: local, Origin: CreateRouteTable}
            - {DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-00000002}
            - {DestinationCidrBlock: 10.1.0.0/16, NatGatewayId: nat-00000001}
            - {DestinationCidrBlock: 10.2.0.0/16, NetworkInterfaceId: eni-00000002, InstanceId: i-00000001}
            - {DestinationCidrBlock: 10.3.0.0/16, VpcPeeringConnectionId: pcx-00000001}
            - {DestinationCidrBlock: 10.4.0.0/16, GatewayId: vgw-00000002}
            - {DestinationPrefixListId: pl-00000001, TransitGatewayId: tgw-00000001}
            - {DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: eigw-00000001}
        - {RouteTableId: rtb-00000002, VpcId: vpc-00000001, Associations: [{RouteTableAssociationId: rtbassoc-00000009, Main: true}]}
  - CreateRouteTable: {RouteTable: {RouteTableId: rtb-00000001}}
