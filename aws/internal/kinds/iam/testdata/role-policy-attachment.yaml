moto: true
replies:
  - GetAccountAuthorizationDetails:
      RoleDetailList:
        - RoleName: attached-role
          Arn: arn:aws:iam::123456789012:role/attached-role
          AttachedManagedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
  - ListAttachedRolePolicies:
      AttachedPolicies: [{PolicyArn: "arn:aws:iam::123456789012:policy/app"}]
    when: '"attached-role"'
  - GetRole: {Role: {RoleName: attached-role}}
    when: attached-role
