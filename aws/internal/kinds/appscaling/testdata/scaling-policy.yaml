moto: true
settings:
  fields: {ScalingTargetId: ResourceId}
delete:
  DeleteScalingPolicy:
    by: [PolicyName, ResourceId, ScalableDimension, ServiceNamespace]
    why: the call takes its name and its target, and no ARN
replies:
  - DescribeScalingPolicies:
      ScalingPolicies:
        - PolicyARN: arn:aws:autoscaling:us-east-1:123456789012:scalingPolicy:1:resource/ecs/service/app/web:policyName/cpu
          PolicyName: cpu
          ServiceNamespace: ecs
          ResourceId: service/app/web
          ScalableDimension: ecs:service:DesiredCount
    when: '"ecs"'
