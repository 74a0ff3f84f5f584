replies:
  - DescribeCapacityProviders:
      CapacityProviders:
        - CapacityProviderArn: arn:aws:ecs:us-east-1:123456789012:capacity-provider/app-group
          Name: app-group
          AutoScalingGroupProvider: {AutoScalingGroupArn: "arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:1:autoScalingGroupName/app"}
        - CapacityProviderArn: arn:aws:ecs:us-east-1:123456789012:capacity-provider/app-managed
          Name: app-managed
          ManagedInstancesProvider:
            InfrastructureRoleArn: arn:aws:iam::123456789012:role/app
            InstanceLaunchTemplate:
              Ec2InstanceProfileArn: arn:aws:iam::123456789012:instance-profile/app
              NetworkConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}
