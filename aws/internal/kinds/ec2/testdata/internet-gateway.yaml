moto: true
replies:
  - DescribeInternetGateways: {InternetGateways: [{InternetGatewayId: igw-00000001}]}
  - CreateInternetGateway: {InternetGateway: {InternetGatewayId: igw-00000001}}
