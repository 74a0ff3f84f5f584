moto: true
replies:
  - ListStateMachines: {StateMachines: [{StateMachineArn: "arn:aws:states:us-east-1:123456789012:stateMachine:app-flow"}]}
  - DescribeStateMachine:
      Name: app-flow
      StateMachineArn: arn:aws:states:us-east-1:123456789012:stateMachine:app-flow
      Status: ACTIVE
      Type: STANDARD
      RoleArn: arn:aws:iam::123456789012:role/app
      EncryptionConfiguration: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
      LoggingConfiguration:
        Destinations: [{CloudWatchLogsLogGroup: {LogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*"}}]
      Definition: |
        {"States": {
          "tell": {"Parameters": {"QueueUrl": "https://sqs.us-east-1.amazonaws.com/123456789012/app-jobs"}},
          "run": {"Parameters": {
            "Cluster": "arn:aws:ecs:us-east-1:123456789012:cluster/app",
            "TaskDefinition": "arn:aws:ecs:us-east-1:123456789012:task-definition/app:1",
            "NetworkConfiguration": {"AwsvpcConfiguration": {"Subnets": ["subnet-00000001"], "SecurityGroups": ["sg-00000001"]}}}}}}
