moto: true
settings:
  fields: {ListResourcePolicies: Policy}
  waived:
    GenerateSecretString: it only says how CloudFormation makes the first value
    SecretString: AWS keeps its values while it waits to be deleted
    GetSecretValue: AWS keeps its values while it waits to be deleted
    ListSecretVersionIds: AWS keeps its values while it waits to be deleted
replies:
  - ListSecrets:
      SecretList:
        - Name: app-secret
          ARN: arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          RotationEnabled: true
          ExternalSecretRotationRoleArn: arn:aws:iam::123456789012:role/app
          RotationLambdaARN: arn:aws:lambda:us-east-1:123456789012:function:app-function
        # An original and its replica, which would be listed in its own region.
        - {Name: shared, ARN: "arn:aws:secretsmanager:us-east-1:123456789012:secret:shared-AbCdEf", PrimaryRegion: us-east-1}
        - {Name: shared, ARN: "arn:aws:secretsmanager:us-west-2:123456789012:secret:shared-AbCdEf", PrimaryRegion: us-east-1}
  - DescribeSecret: {Name: app-secret}
    only: app-secret
  - {DescribeSecret: {Name: shared}, only: shared-AbCdEf}
  - GetResourcePolicy:
      ResourcePolicy: '{"Statement": [{"Effect": "Deny", "Action": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}]}'
    when: app-secret
