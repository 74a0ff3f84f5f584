moto: true
replies:
  - DescribeComputeEnvironments:
      ComputeEnvironments:
        - ComputeEnvironmentName: workers
          ComputeEnvironmentArn: arn:aws:batch:us-east-1:123456789012:compute-environment/workers
          State: ENABLED
          Status: VALID
          ServiceRole: arn:aws:iam::123456789012:role/app
          EcsClusterArn: arn:aws:ecs:us-east-1:123456789012:cluster/AWSBatch-workers
          EksConfiguration: {EksClusterArn: app}
          ComputeResources:
            Type: EC2
            InstanceRole: arn:aws:iam::123456789012:instance-profile/app
            Subnets: [subnet-00000001]
            SecurityGroupIds: [sg-00000001]
            Ec2KeyPair: app
            PlacementGroup: app
            Ec2Configuration: [{ImageIdOverride: ami-00000001}]
            LaunchTemplate: {LaunchTemplateId: lt-00000001}
            ManagedInstancesProvider:
              InfrastructureRoleArn: arn:aws:iam::123456789012:role/app
              InstanceLaunchTemplate:
                Ec2InstanceProfileArn: arn:aws:iam::123456789012:instance-profile/app
                NetworkConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}
  - ecs.ListClusters: {ClusterArns: ["arn:aws:ecs:us-east-1:123456789012:cluster/AWSBatch-workers"]}
  - ecs.DescribeClusters:
      Clusters: [{ClusterName: AWSBatch-workers, ClusterArn: "arn:aws:ecs:us-east-1:123456789012:cluster/AWSBatch-workers", Status: ACTIVE}]
    when: AWSBatch-workers
