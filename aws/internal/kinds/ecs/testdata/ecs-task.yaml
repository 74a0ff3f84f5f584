moto: true
replies:
  - ListTasks: {TaskArns: ["arn:aws:ecs:us-east-1:123456789012:task/app/1"]}
    when: RUNNING
  - DescribeTasks:
      Tasks:
        - TaskArn: arn:aws:ecs:us-east-1:123456789012:task/app/1
          ClusterArn: arn:aws:ecs:us-east-1:123456789012:cluster/app
          ContainerInstanceArn: arn:aws:ecs:us-east-1:123456789012:container-instance/app/1
          TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
          Group: service:web
          LastStatus: RUNNING
