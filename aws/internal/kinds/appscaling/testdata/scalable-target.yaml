moto: true
settings:
  fields: {ScheduledActions: Scheduled}
  waived: {RoleARN: AWS uses its service-linked role for each of these namespaces}
replies:
  - DescribeScalableTargets:
      ScalableTargets:
        - ServiceNamespace: ecs
          ResourceId: service/app/web
          ScalableDimension: ecs:service:DesiredCount
          ScalableTargetARN: arn:aws:application-autoscaling:us-east-1:123456789012:scalable-target/1
          MaxCapacity: 4
    when: '"ecs"'
  - DescribeScalableTargets:
      ScalableTargets: [{ServiceNamespace: dynamodb, ResourceId: table/app-table, ScalableDimension: "dynamodb:table:ReadCapacityUnits"}]
    when: '"dynamodb"'
  - DescribeScalableTargets:
      ScalableTargets:
        - {ServiceNamespace: lambda, ResourceId: "function:app-function:live", ScalableDimension: "lambda:function:ProvisionedConcurrency"}
    when: '"lambda"'
  - DescribeScalableTargets:
      ScalableTargets: [{ServiceNamespace: rds, ResourceId: "cluster:app-cluster", ScalableDimension: "rds:cluster:ReadReplicaCount"}]
    when: '"rds"'
  - DescribeScalableTargets:
      ScalableTargets:
        - ServiceNamespace: kafka
          ResourceId: arn:aws:kafka:us-east-1:123456789012:cluster/app/1
          ScalableDimension: kafka:broker-storage:VolumeSize
          RoleARN: arn:aws:iam::123456789012:role/app
    when: '"kafka"'
