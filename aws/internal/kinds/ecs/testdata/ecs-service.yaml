moto: true
settings:
  fields: {Cluster: ClusterArn, PlacementStrategies: PlacementStrategy, Role: RoleArn, DescribeTaskSets: TaskSets}
  waived: {ForceNewDeployment: it only tells CloudFormation to deploy, ListServiceDeployments: it is a history}
replies:
  - ListServices: {ServiceArns: ["arn:aws:ecs:us-east-1:123456789012:service/app/web"]}
  - DescribeServices:
      Services:
        - ServiceArn: arn:aws:ecs:us-east-1:123456789012:service/app/web
          ServiceName: web
          ClusterArn: arn:aws:ecs:us-east-1:123456789012:cluster/app
          Status: ACTIVE
          DesiredCount: 1
          TaskDefinition: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
          RoleArn: arn:aws:iam::123456789012:role/app
          NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}}
          CapacityProviderStrategy: [{CapacityProvider: app-group}]
          ServiceRegistries: [{RegistryArn: "arn:aws:servicediscovery:us-east-1:123456789012:service/srv-1"}]
          DeploymentConfiguration:
            Alarms: {AlarmNames: [app-alarm]}
            LifecycleHooks: [{HookTargetArn: "arn:aws:lambda:us-east-1:123456789012:function:app-function"}]
          LoadBalancers:
            - LoadBalancerName: app
            - TargetGroupArn: arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1
              AdvancedConfiguration: {AlternateTargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}
          Deployments:
            - Status: PRIMARY
              ServiceConnectConfiguration: {Enabled: true, Namespace: "arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-1"}
              ServiceConnectResources: [{DiscoveryArn: "arn:aws:servicediscovery:us-east-1:123456789012:service/srv-2"}]
            - Status: ACTIVE
              VolumeConfigurations:
                - {Name: data, ManagedEBSVolume: {SnapshotId: snap-00000001, KmsKeyId: 11111111-1111-1111-1111-111111111111}}
              ServiceConnectConfiguration:
                Services:
                  - Tls:
                      IssuerCertificateAuthority: {AwsPcaAuthorityArn: "arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/app"}
                      KmsKey: 11111111-1111-1111-1111-111111111111
