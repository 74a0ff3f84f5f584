replies:
  - DescribeEnvironments:
      Environments:
        - EnvironmentId: e-shop
          EnvironmentName: shop
          EnvironmentArn: arn:aws:elasticbeanstalk:us-east-1:123456789012:environment/shop/shop
          Status: Ready
          OperationsRole: "arn:aws:iam::123456789012:role/app"
  - DescribeEnvironmentResources:
      EnvironmentResources:
        AutoScalingGroups: [{Name: awseb-shop}]
        LoadBalancers: [{Name: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"}]
  - cloudformation.DescribeStacks:
      Stacks:
        - StackName: awseb-e-shop-stack
          StackId: arn:aws:cloudformation:us-east-1:123456789012:stack/awseb-e-shop-stack/1
          StackStatus: CREATE_COMPLETE
  - autoscaling.DescribeAutoScalingGroups: {AutoScalingGroups: [{AutoScalingGroupName: awseb-shop}]}
