moto: true
replies:
  - GetRestApis:
      Items: [{Id: rest000001, Name: orders, EndpointConfiguration: {Types: [PRIVATE], VpcEndpointIds: [vpce-00000001]}}]
  - GetStages:
      Item:
        - StageName: live
          Variables: {function: app-function, link: link01}
          CacheClusterEnabled: true
          CacheClusterSize: "0.5"
          AccessLogSettings: {DestinationArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*"}
        - StageName: test
          AccessLogSettings: {DestinationArn: "arn:aws:firehose:us-east-1:123456789012:deliverystream/app-hose"}
  - GetResources:
      Items:
        - ResourceMethods:
            GET:
              MethodIntegration:
                Uri: arn:aws:apigateway:us-east-1:lambda:path/2015-03-31/functions/arn:aws:lambda:us-east-1:123456789012:function:${stageVariables.function}/invocations
                Credentials: arn:aws:iam::123456789012:role/app
            PUT:
              MethodIntegration: {Uri: "https://app-1.us-east-1.elb.amazonaws.com/orders", ConnectionId: "${stageVariables.link}"}
  - GetAuthorizers:
      Items: [{ProviderARNs: ["arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app"]}]
  - cloudwatchlogs.DescribeLogGroups:
      LogGroups: [{LogGroupName: API-Gateway-Execution-Logs_rest000001/live}]
