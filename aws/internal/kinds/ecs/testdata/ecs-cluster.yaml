moto: true
settings:
  fields: {ClusterSettings: Settings}
  kinds: {DescribeTaskSets: ecs-service, GetTaskProtection: ecs-task}
replies:
  - ListClusters: {ClusterArns: ["arn:aws:ecs:us-east-1:123456789012:cluster/app", "arn:aws:ecs:us-east-1:123456789012:cluster/ADHOC"]}
  - DescribeClusters:
      Clusters:
        - ClusterArn: arn:aws:ecs:us-east-1:123456789012:cluster/app
          ClusterName: app
          Status: ACTIVE
          CapacityProviders: [app-group, app-managed]
          ServiceConnectDefaults: {Namespace: "arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-1"}
          Configuration:
            ExecuteCommandConfiguration:
              KmsKeyId: 11111111-1111-1111-1111-111111111111
              LogConfiguration: {CloudWatchLogGroupName: /app/log, S3BucketName: app-bucket}
        - ClusterArn: arn:aws:ecs:us-east-1:123456789012:cluster/ADHOC
          ClusterName: ADHOC
          Status: ACTIVE
          CapacityProviders: [FARGATE]
          Settings: [{Name: containerInsights, Value: enabled}]
