moto: true
replies:
  - DescribeJobDefinitions:
      JobDefinitions:
        - JobDefinitionName: report
          JobDefinitionArn: arn:aws:batch:us-east-1:123456789012:job-definition/report:2
          Revision: 2
          Status: ACTIVE
          ContainerProperties:
            Image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:latest
            JobRoleArn: arn:aws:iam::123456789012:role/app
            LogConfiguration: {Options: {awslogs-group: /app/log}}
            Secrets: [{Name: SETTING, ValueFrom: "arn:aws:ssm:us-east-1:123456789012:parameter/app/setting"}]
            Volumes: [{EfsVolumeConfiguration: {FileSystemId: fs-00000001}}]
