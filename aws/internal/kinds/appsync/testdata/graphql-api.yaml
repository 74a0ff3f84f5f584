replies:
  - ListGraphqlApis:
      GraphqlApis:
        - ApiId: gql1
          Name: catalogue
          Arn: arn:aws:appsync:us-east-1:123456789012:apis/gql1
          LogConfig: {CloudWatchLogsRoleArn: "arn:aws:iam::123456789012:role/app"}
          UserPoolConfig: {UserPoolId: us-east-1_app}
          LambdaAuthorizerConfig: {AuthorizerUri: "arn:aws:lambda:us-east-1:123456789012:function:app-function"}
  - ListDataSources:
      DataSources:
        - {Name: table, ServiceRoleArn: "arn:aws:iam::123456789012:role/app", DynamodbConfig: {TableName: app-table, AwsRegion: us-east-1}}
        - {Name: function, LambdaConfig: {LambdaFunctionArn: "arn:aws:lambda:us-east-1:123456789012:function:app-function:live"}}
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /aws/appsync/apis/gql1}]}
