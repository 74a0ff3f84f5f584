moto: true
settings:
  fields: {LifecyclePolicy: Lifecycle, RepositoryPolicyText: Policy}
  waived:
    EmptyOnDelete: it only tells CloudFormation how to delete
    "*Image*": its images are named as lost
    GetDownloadUrlForLayer: its images are named as lost
    GetLifecyclePolicyPreview: it is the result of a dry run
replies:
  - DescribeRepositories:
      Repositories:
        - RepositoryName: app-images
          RepositoryArn: arn:aws:ecr:us-east-1:123456789012:repository/app-images
          RepositoryUri: 123456789012.dkr.ecr.us-east-1.amazonaws.com/app-images
          EncryptionConfiguration: {EncryptionType: KMS, KmsKey: 11111111-1111-1111-1111-111111111111}
  - GetRepositoryPolicy:
      PolicyText: '{"Statement": [{"Effect": "Deny", "Action": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
    when: app-images
