moto: true
replies:
  - ListTargetsByRule:
      Targets:
        - Id: function
          Arn: arn:aws:lambda:us-east-1:123456789012:function:app-function:live
          DeadLetterConfig: {Arn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}
        - {Id: hook, Arn: "arn:aws:events:us-east-1:123456789012:api-destination/chat/1", Input: '{"table": "app-table"}'}
    when: [order-placed, '"app-bus"']
  - ListTargetsByRule:
      Targets:
        - Id: task
          Arn: arn:aws:ecs:us-east-1:123456789012:cluster/app
          RoleArn: arn:aws:iam::123456789012:role/app
          EcsParameters:
            TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
            NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-00000001], SecurityGroups: [sg-00000001]}}
        - Id: job
          Arn: arn:aws:batch:us-east-1:123456789012:job-queue/reports
          BatchParameters: {JobDefinition: report, JobName: nightly}
        - Id: patch
          Arn: arn:aws:ssm:us-east-1::document/AWS-RunPatchBaseline
          RunCommandParameters: {RunCommandTargets: [{Key: InstanceIds, Values: [i-0000e001]}]}
    when: [Daily-task, '"default"']
