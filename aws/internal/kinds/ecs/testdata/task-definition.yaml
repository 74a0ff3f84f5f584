moto: true
listsWithout:
  ListTaskDefinitionFamilies: only a narrow look calls it
  ListClusters: &running it only chooses which of very many revisions to describe, and the kind that it lists has the gap
  ListServices: *running
  DescribeServices: *running
  ListTasks: *running
  DescribeTasks: *running
replies:
  - ListTaskDefinitions: {TaskDefinitionArns: ["arn:aws:ecs:us-east-1:123456789012:task-definition/app:1"]}
  - DescribeTaskDefinition:
      TaskDefinition:
        TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/app:1
        Family: app
        Status: ACTIVE
        ExecutionRoleArn: arn:aws:iam::123456789012:role/app
        Volumes:
          - EfsVolumeConfiguration: {FileSystemId: fs-00000001, AuthorizationConfig: {AccessPointId: fsap-00000001}}
          - FsxWindowsFileServerVolumeConfiguration:
              FileSystemId: fs-0f5000000000000a4
              RootDirectory: share
              AuthorizationConfig: {CredentialsParameter: /app/setting, Domain: example.com}
        ContainerDefinitions:
          - Name: web
            Image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:1
            LogConfiguration: {LogDriver: awslogs, Options: {awslogs-group: /app/log}}
            RepositoryCredentials: {CredentialsParameter: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}
            EnvironmentFiles: [{Type: s3, Value: "arn:aws:s3:::app-bucket/web.env"}]
            Secrets:
              - {Name: TOKEN, ValueFrom: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf:token::"}
              - {Name: SETTING, ValueFrom: /app/setting}
