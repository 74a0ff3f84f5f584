replies:
  - ListUserProfiles: {UserProfiles: [{DomainId: d-studio, UserProfileName: analyst}]}
  - DescribeUserProfile:
      DomainId: d-studio
      UserProfileName: analyst
      UserProfileArn: arn:aws:sagemaker:us-east-1:123456789012:user-profile/d-studio/analyst
      UserSettings:
        ExecutionRole: "arn:aws:iam::123456789012:role/app"
        SecurityGroups: [sg-00000001]
        SharingSettings: {S3OutputPath: "s3://app-bucket/shared", S3KmsKeyId: 11111111-1111-1111-1111-111111111111}
