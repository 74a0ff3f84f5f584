moto: true
replies:
  - DescribeDBProxies:
      DBProxies:
        - DBProxyName: app-proxy
          DBProxyArn: arn:aws:rds:us-east-1:123456789012:db-proxy:prx-1
          VpcId: vpc-00000001
          VpcSubnetIds: [subnet-00000001]
          VpcSecurityGroupIds: [sg-00000001]
          RoleArn: arn:aws:iam::123456789012:role/app
          Auth: [{SecretArn: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}]
  - DescribeDBProxyTargets:
      Targets: [{Type: TRACKED_CLUSTER, RdsResourceId: app-cluster}, {Type: RDS_INSTANCE, RdsResourceId: app-db}]
