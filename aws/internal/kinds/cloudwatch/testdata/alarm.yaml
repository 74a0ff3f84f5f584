moto: true
replies:
  - DescribeAlarms:
      MetricAlarms:
        - AlarmName: app-alarm
          AlarmArn: arn:aws:cloudwatch:us-east-1:123456789012:alarm:app-alarm
          Namespace: AWS/Lambda
          MetricName: Errors
          Dimensions: [{Name: FunctionName, Value: app-function}]
          Statistic: Sum
          Period: 60
          EvaluationPeriods: 1
          Threshold: 1
          ComparisonOperator: GreaterThanThreshold
          AlarmActions: ["arn:aws:sns:us-east-1:123456789012:app-topic"]
        - {AlarmName: Deploying, AlarmArn: "arn:aws:cloudwatch:us-east-1:123456789012:alarm:Deploying", EvaluationPeriods: 3}
      CompositeAlarms:
        - AlarmName: overall
          AlarmArn: arn:aws:cloudwatch:us-east-1:123456789012:alarm:overall
          AlarmRule: ALARM(app-alarm)
          ActionsSuppressor: Deploying
  - DescribeAlarms:
      MetricAlarms:
        - AlarmName: TargetTracking-app
          AlarmActions: ["arn:aws:autoscaling:us-east-1:123456789012:scalingPolicy:2:autoScalingGroupName/app:policyName/cpu"]
        - AlarmName: TargetTracking-web
          AlarmActions: ["arn:aws:autoscaling:us-east-1:123456789012:scalingPolicy:1:resource/ecs/service/app/web:policyName/cpu:createdBy/1"]
