moto: true
settings:
  fields: {Policies: RolePolicyList, GetRolePolicy: RolePolicyList, ListRolePolicies: RolePolicyList, ListRoleTags: Tags}
  kinds:
    ManagedPolicyArns: role-policy-attachment
    ListAttachedRolePolicies: role-policy-attachment
    ListInstanceProfilesForRole: instance-profile-role
replies:
  - GetAccountAuthorizationDetails:
      RoleDetailList:
        - RoleName: app
          RoleId: AROAAPP
          Arn: arn:aws:iam::123456789012:role/app
          PermissionsBoundary: {PermissionsBoundaryArn: "arn:aws:iam::123456789012:policy/app"}
          AssumeRolePolicyDocument: >-
            {"Statement": [{"Effect": "Allow", "Principal": {"Federated": "arn:aws:iam::123456789012:oidc-provider/oidc.example.com"}},
            {"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::123456789012:user/app-user"}}]}
          RolePolicyList: [{PolicyName: inline, PolicyDocument: "%7B%7D"}]
  - GetRole: {Role: {RoleName: app, RoleId: AROAAPP}}
    when: '"app"'
