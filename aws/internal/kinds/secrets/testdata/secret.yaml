moto: true
replies:
  - ListSecrets:
      SecretList:
        - Name: app-secret
          ARN: arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          RotationEnabled: true
          RotationLambdaARN: arn:aws:lambda:us-east-1:123456789012:function:app-function
        # An original and its replica, which would be listed in its own region.
        - {Name: shared, ARN: "arn:aws:secretsmanager:us-east-1:123456789012:secret:shared-AbCdEf", PrimaryRegion: us-east-1}
        - {Name: shared, ARN: "arn:aws:secretsmanager:us-west-2:123456789012:secret:shared-AbCdEf", PrimaryRegion: us-east-1}
  - DescribeSecret: {Name: app-secret}
    when: app-secret
