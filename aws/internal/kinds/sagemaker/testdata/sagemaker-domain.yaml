replies:
  - ListDomains: {Domains: [{DomainId: d-studio}]}
  - DescribeDomain:
      DomainId: d-studio
      DomainArn: arn:aws:sagemaker:us-east-1:123456789012:domain/d-studio
      VpcId: vpc-00000001
      SubnetIds: [subnet-00000001]
      HomeEfsFileSystemId: fs-00000001
      KmsKeyId: 11111111-1111-1111-1111-111111111111
      DefaultUserSettings:
        ExecutionRole: "arn:aws:iam::123456789012:role/app"
        SecurityGroups: [sg-00000001]
        SharingSettings: {S3OutputPath: "s3://app-bucket/shared", S3KmsKeyId: 11111111-1111-1111-1111-111111111111}
      DomainSettings: {UnifiedStudioSettings: {ProjectS3Path: "s3://app-bucket/project"}}
    when: d-studio
