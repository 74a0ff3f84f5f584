replies:
  - ListVpcIngressConnections:
      VpcIngressConnectionSummaryList: [{VpcIngressConnectionArn: "arn:aws:apprunner:us-east-1:123456789012:vpcingressconnection/shop/1"}]
  - DescribeVpcIngressConnection:
      VpcIngressConnection:
        VpcIngressConnectionArn: arn:aws:apprunner:us-east-1:123456789012:vpcingressconnection/shop/1
        ServiceArn: arn:aws:apprunner:us-east-1:123456789012:service/shop/1
        IngressVpcConfiguration: {VpcId: vpc-00000001, VpcEndpointId: vpce-00000001}
