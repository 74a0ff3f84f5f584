replies:
  - ListDeploymentGroups: {DeploymentGroups: [blue-green]}
  - GetDeploymentGroup:
      DeploymentGroupInfo:
        ApplicationName: storefront
        DeploymentGroupName: blue-green
        ServiceRoleArn: arn:aws:iam::123456789012:role/app
        TargetRevision: {S3Location: {Bucket: app-bucket, Key: storefront.zip}}
        AutoScalingGroups: [{Name: app}]
        EcsServices: [{ClusterName: app, ServiceName: web}]
        AlarmConfiguration: {Alarms: [{Name: app-alarm}]}
        TriggerConfigurations: [{TriggerTargetArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}]
        LoadBalancerInfo:
          ElbInfoList: [{Name: app}]
          TargetGroupPairInfoList:
            - TargetGroups: [{Name: app}]
              ProdTrafficRoute: {ListenerArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:listener/app/app/1/1"]}
