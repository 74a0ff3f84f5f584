replies:
  - ListVpcConnectors:
      VpcConnectors:
        - VpcConnectorArn: arn:aws:apprunner:us-east-1:123456789012:vpcconnector/shop/1/1
          Status: ACTIVE
          Subnets: [subnet-00000001]
          SecurityGroups: [sg-00000001]
