moto: true
replies:
  - GetApis:
      Items: [{ApiId: http000001, Name: shop, ProtocolType: HTTP}]
  - GetStages:
      Items: [{StageName: $default, AccessLogSettings: {DestinationArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log"}}]
  - GetIntegrations:
      Items:
        - {IntegrationUri: "arn:aws:lambda:us-east-1:123456789012:function:app-function:live", CredentialsArn: "arn:aws:iam::123456789012:role/app"}
        - {IntegrationUri: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener/app/app/1/1", ConnectionId: link02}
        - {IntegrationUri: "https://app-1.us-east-1.elb.amazonaws.com/"}
        - {RequestParameters: {QueueUrl: "https://sqs.us-east-1.amazonaws.com/123456789012/app-jobs"}}
  - GetAuthorizers:
      Items: [{JwtConfiguration: {Issuer: "https://cognito-idp.us-east-1.amazonaws.com/us-east-1_app"}}]
