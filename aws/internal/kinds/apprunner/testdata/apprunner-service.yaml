replies:
  - ListServices: {ServiceSummaryList: [{ServiceArn: "arn:aws:apprunner:us-east-1:123456789012:service/shop/1"}]}
  - DescribeService:
      Service:
        ServiceArn: arn:aws:apprunner:us-east-1:123456789012:service/shop/1
        ServiceName: shop
        Status: RUNNING
        InstanceConfiguration: {Memory: "2048", InstanceRoleArn: "arn:aws:iam::123456789012:role/app"}
        EncryptionConfiguration: {KmsKey: 11111111-1111-1111-1111-111111111111}
        NetworkConfiguration: {EgressConfiguration: {VpcConnectorArn: "arn:aws:apprunner:us-east-1:123456789012:vpcconnector/shop/1/1"}}
        SourceConfiguration:
          ImageRepository:
            ImageIdentifier: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:1
            ImageConfiguration: {Port: "80"}
