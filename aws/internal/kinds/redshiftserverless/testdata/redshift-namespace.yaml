replies:
  - ListNamespaces:
      Namespaces:
        - NamespaceName: sales
          NamespaceArn: arn:aws:redshift-serverless:us-east-1:123456789012:namespace/1
          IamRoles: ["IamRole(applyStatus=in-sync, iamRoleArn=arn:aws:iam::123456789012:role/app)"]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          AdminPasswordSecretKmsKeyId: 11111111-1111-1111-1111-111111111111
