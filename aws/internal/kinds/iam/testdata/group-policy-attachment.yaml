moto: true
replies:
  - GetAccountAuthorizationDetails:
      GroupDetailList:
        - GroupName: attached-group
          Arn: arn:aws:iam::123456789012:group/attached-group
          AttachedManagedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
  - ListAttachedGroupPolicies:
      AttachedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
    when: '"attached-group"'
  - GetGroup: {Group: {GroupName: attached-group}}
    when: attached-group
