moto: true
replies:
  - DescribeRouteTables:
      RouteTables:
        - {RouteTableId: rtb-00000003, VpcId: vpc-00000001, Routes: [{DestinationCidrBlock: 0.0.0.0/0, GatewayId: vpce-00000001}]}
