moto: true
replies:
  - DescribeRepositories:
      Repositories:
        - RepositoryName: app-images
          RepositoryArn: arn:aws:ecr:us-east-1:123456789012:repository/app-images
          RepositoryUri: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images
          EncryptionConfiguration: {EncryptionType: KMS, KmsKey: 11111111-1111-1111-1111-111111111111}
