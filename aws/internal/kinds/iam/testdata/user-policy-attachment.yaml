moto: true
replies:
  - GetAccountAuthorizationDetails:
      UserDetailList:
        - UserName: attached-user
          Arn: arn:aws:iam::123456789012:user/attached-user
          AttachedManagedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
  - ListAttachedUserPolicies:
      AttachedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
    when: '"attached-user"'
  - GetUser: {User: {UserName: attached-user}}
    when: attached-user
