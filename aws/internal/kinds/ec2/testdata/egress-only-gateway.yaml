moto: true
replies:
  - DescribeEgressOnlyInternetGateways:
      EgressOnlyInternetGateways: [{EgressOnlyInternetGatewayId: eigw-00000001, Attachments: [{VpcId: vpc-00000001}]}]
  - CreateEgressOnlyInternetGateway: {EgressOnlyInternetGateway: {EgressOnlyInternetGatewayId: eigw-00000001}}
