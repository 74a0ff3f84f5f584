moto: true
replies:
  - DescribeStacks:
      Stacks:
        - StackName: app-stack
          StackId: arn:aws:cloudformation:us-east-1:123456789012:stack/app-stack/1
          StackStatus: CREATE_COMPLETE
          Outputs: [{OutputKey: Bucket, ExportName: shared-bucket}]
        - StackName: nested-stack
          StackId: arn:aws:cloudformation:us-east-1:123456789012:stack/nested-stack/1
          StackStatus: CREATE_COMPLETE
          ParentId: arn:aws:cloudformation:us-east-1:123456789012:stack/web-stack/1
        - StackName: web-stack
          StackId: arn:aws:cloudformation:us-east-1:123456789012:stack/web-stack/1
          StackStatus: CREATE_COMPLETE
          RoleARN: arn:aws:iam::123456789012:role/app
          NotificationARNs: ["arn:aws:sns:us-east-1:123456789012:app-topic"]
  - {ListImports: {Imports: [web-stack]}, when: shared-bucket}
  - ListStackResources:
      StackResourceSummaries:
        - {LogicalResourceId: Files, PhysicalResourceId: stack-files, ResourceType: "AWS::S3::Bucket"}
        - {LogicalResourceId: Archive, PhysicalResourceId: stack-archive, ResourceType: "AWS::S3::Bucket"}
    when: stack/app-stack/
  - DescribeStackResources:
      StackResources:
        - {PhysicalResourceId: stack-files, ResourceType: "AWS::S3::Bucket",
           StackId: "arn:aws:cloudformation:us-east-1:123456789012:stack/app-stack/1"}
        - {PhysicalResourceId: stack-archive, ResourceType: "AWS::S3::Bucket",
           StackId: "arn:aws:cloudformation:us-east-1:123456789012:stack/app-stack/1"}
        - {PhysicalResourceId: "arn:aws:cloudformation:us-east-1:123456789012:stack/nested-stack/1", ResourceType: "AWS::CloudFormation::Stack",
           StackId: "arn:aws:cloudformation:us-east-1:123456789012:stack/web-stack/1"}
  - GetTemplate: {TemplateBody: '{"Resources": {"Archive": {"DeletionPolicy": "Retain"}}}'}
    when: stack/app-stack/
  - ListStackResources:
      StackResourceSummaries:
        - LogicalResourceId: Nested
          PhysicalResourceId: arn:aws:cloudformation:us-east-1:123456789012:stack/nested-stack/1
          ResourceType: AWS::CloudFormation::Stack
    when: stack/web-stack/
  - s3.ListBuckets: {Buckets: [{Name: stack-files}, {Name: stack-archive}]}
