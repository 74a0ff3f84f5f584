moto: true
replies:
  - DescribeCustomerGateways:
      CustomerGateways:
        - CustomerGatewayId: cgw-00000001
          Type: ipsec.1
          IpAddress: 198.51.100.1
          CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"
  - CreateCustomerGateway: {CustomerGateway: {CustomerGatewayId: cgw-00000001}}
