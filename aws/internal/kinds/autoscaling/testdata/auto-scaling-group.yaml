moto: true
settings:
  fields:
    LifecycleHookSpecificationList: LifecycleHooks
    MetricsCollection: EnabledMetrics
    NotificationConfiguration*: Notifications
    DescribeLoadBalancerTargetGroups: TargetGroupARNs
    DescribeLoadBalancers: LoadBalancerNames
    DescribeTrafficSources: TrafficSources
    DescribeWarmPool: WarmPoolConfiguration
  waived:
    SkipZonalShiftValidation: it only skips a check of the create
    DescribeInstanceRefreshes: it is a history
replies:
  - DescribeAutoScalingGroups:
      AutoScalingGroups:
        - AutoScalingGroupName: app
          AutoScalingGroupARN: arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:1:autoScalingGroupName/app
          MinSize: 1
          MaxSize: 3
          DesiredCapacity: 1
          HealthCheckType: ELB
          Instances: [{InstanceId: i-00000002}]
          VPCZoneIdentifier: subnet-00000001
          PlacementGroup: app
          MixedInstancesPolicy:
            LaunchTemplate: {LaunchTemplateSpecification: {LaunchTemplateId: lt-00000001}, Overrides: [{ImageId: ami-00000001}]}
          TargetGroupARNs: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"]
          LoadBalancerNames: [app]
          ServiceLinkedRoleARN: "arn:aws:iam::123456789012:role/app"
        - AutoScalingGroupName: nodes
          LaunchConfigurationName: app-launch
          Tags: [{Key: "eks:cluster-name", Value: app}, {Key: "eks:nodegroup-name", Value: workers}]
  - DescribeScheduledActions:
      ScheduledUpdateGroupActions: [{AutoScalingGroupName: app, ScheduledActionName: morning, Recurrence: 0 7 * * *, DesiredCapacity: 3}]
  - DescribeNotificationConfigurations:
      NotificationConfigurations:
        - AutoScalingGroupName: app
          NotificationType: autoscaling:EC2_INSTANCE_LAUNCH
          TopicARN: arn:aws:sns:us-east-1:123456789012:app-topic
  - DescribeLifecycleHooks:
      LifecycleHooks:
        - LifecycleHookName: drain
          LifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING
          NotificationTargetARN: arn:aws:sqs:us-east-1:123456789012:app-jobs
          RoleARN: "arn:aws:iam::123456789012:role/app"
    when: '"app"'
