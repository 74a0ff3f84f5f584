moto: true
replies:
  - ListFargateProfiles: {FargateProfileNames: [pods]}
  - DescribeFargateProfile:
      FargateProfile:
        ClusterName: app
        FargateProfileName: pods
        FargateProfileArn: arn:aws:eks:us-east-1:123456789012:fargateprofile/app/pods/1
        PodExecutionRoleArn: arn:aws:iam::123456789012:role/app
        Subnets: [subnet-00000001]
