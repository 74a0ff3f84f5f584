moto: true
settings:
  fields: {Family: DBParameterGroupFamily, Parameters: Settings}
replies:
  - DescribeDBClusterParameterGroups:
      DBClusterParameterGroups:
        - DBClusterParameterGroupName: app-cluster-parameters
          DBParameterGroupFamily: aurora-postgresql16
          DBClusterParameterGroupArn: arn:aws:rds:us-east-1:123456789012:cluster-pg:app-cluster-parameters
  - DescribeDBClusterParameters: {Parameters: [{ParameterName: timezone, ParameterValue: UTC}]}
