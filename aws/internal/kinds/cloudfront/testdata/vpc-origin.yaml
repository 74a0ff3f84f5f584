replies:
  - ListVpcOrigins:
      VpcOriginList:
        Items:
          - Id: vo_1
            Arn: arn:aws:cloudfront::123456789012:vpcorigin/vo_1
            Name: inside
            Status: Deployed
            OriginEndpointArn: arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1
