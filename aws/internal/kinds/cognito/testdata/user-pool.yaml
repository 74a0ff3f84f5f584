moto: true
delete:
  UpdateUserPool:
    also: [KeyConfiguration, LambdaConfig]
    why: the call that lifts its protection resets each setting that it is not sent
replies:
  - ListUserPools: {UserPools: [{Id: us-east-1_app}]}
  - DescribeUserPool:
      UserPool:
        Id: us-east-1_app
        Name: customers
        Arn: arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app
        CustomDomain: login.example.com
        DeletionProtection: ACTIVE
        EstimatedNumberOfUsers: 12
        KeyConfiguration: {KmsKeyArn: 11111111-1111-1111-1111-111111111111}
        SmsConfiguration: {SnsCallerArn: "arn:aws:iam::123456789012:role/app"}
        LambdaConfig: {PreSignUp: "arn:aws:lambda:us-east-1:123456789012:function:app-function", KMSKeyID: 11111111-1111-1111-1111-111111111111}
  - DescribeUserPool:
      UserPool: {Id: us-east-1_app, Name: customers, Arn: "arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app"}
    after: UpdateUserPool
