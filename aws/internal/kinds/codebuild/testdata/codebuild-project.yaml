moto: true
replies:
  - ListProjects: {Projects: [app-build]}
  - BatchGetProjects:
      Projects:
        - Name: app-build
          Arn: arn:aws:codebuild:us-east-1:123456789012:project/app-build
          ServiceRole: arn:aws:iam::123456789012:role/service-role/app
          EncryptionKey: 11111111-1111-1111-1111-111111111111
          Source: {Type: S3, Location: app-bucket/source.zip}
          Environment: {Image: "123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images:builder"}
          LogsConfig: {CloudWatchLogs: {GroupName: /app/log}}
          VpcConfig: {Subnets: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
          FileSystemLocations: [{Location: "fs-00000001.efs.us-east-1.amazonaws.com:/cache"}]
