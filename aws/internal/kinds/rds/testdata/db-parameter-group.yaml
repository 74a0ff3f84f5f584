moto: true
settings:
  fields: {Family: DBParameterGroupFamily, Parameters: Settings}
replies:
  - DescribeDBParameterGroups:
      DBParameterGroups:
        - {DBParameterGroupName: app-parameters, DBParameterGroupFamily: postgres16, DBParameterGroupArn: "arn:aws:rds:us-east-1:123456789012:pg:app-parameters"}
  - DescribeDBParameters: {Parameters: [{ParameterName: max_connections, ParameterValue: "50"}]}
