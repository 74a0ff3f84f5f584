moto: true
replies:
  - GetDevEndpoints:
      DevEndpoints:
        - EndpointName: spark-scratch
          Status: READY
          NumberOfNodes: 5
          RoleArn: arn:aws:iam::123456789012:role/app
          VpcId: vpc-00000001
          SubnetId: subnet-00000001
          SecurityGroupIds: [sg-00000001]
          ExtraPythonLibsS3Path: s3://app-bucket/libs/a.zip,s3://app-bucket/libs/b.zip
