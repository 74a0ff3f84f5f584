moto: true
settings:
  fields: {Name: TargetGroupName, TargetGroupAttributes: Settings}
  kinds: {Targets: target-registration, DescribeTargetHealth: target-registration}
  waived: {GetResourcePolicy: only a trust store has one}
replies:
  - DescribeTargetGroups:
      TargetGroups:
        - TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"
          TargetGroupName: app
          TargetType: instance
          Protocol: HTTP
          Port: 80
          HealthCheckPath: /health
          VpcId: vpc-00000001
          LoadBalancerArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"]
        - TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/front/2"
          TargetGroupName: front
          TargetType: alb
          VpcId: vpc-00000001
        - TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/hooks/3"
          TargetGroupName: hooks
          TargetType: lambda
          LoadBalancerArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"]
  - DescribeTags: {TagDescriptions: [{ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}]}
