moto: true
replies:
  - DescribeEndpoints:
      Endpoints:
        - EndpointArn: arn:aws:dms:us-east-1:123456789012:endpoint:FROM
          EndpointIdentifier: from
          ServerName: app-db.abc.us-east-1.rds.amazonaws.com
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          PostgreSQLSettings: {SecretsManagerSecretId: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf", SecretsManagerAccessRoleArn: "arn:aws:iam::123456789012:role/app"}
        - {EndpointArn: "arn:aws:dms:us-east-1:123456789012:endpoint:TO", EndpointIdentifier: to, S3Settings: {BucketName: app-bucket}}
