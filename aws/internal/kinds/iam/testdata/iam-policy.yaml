moto: true
settings:
  fields: {ManagedPolicyName: PolicyName, PolicyDocument: Document, GetPolicyVersion: Document}
  kinds:
    Groups: group-policy-attachment
    Roles: role-policy-attachment
    ListEntitiesForPolicy: role-policy-attachment
    Users: user-policy-attachment
replies:
  - GetAccountAuthorizationDetails:
      Policies:
        - PolicyName: app
          Arn: arn:aws:iam::123456789012:policy/app
          DefaultVersionId: v2
          PolicyVersionList: [{VersionId: v1, Document: "%7B%7D"}, {VersionId: v2, Document: "%7B%7D"}]
  - ListPolicyVersions: {Versions: [{VersionId: v2}]}
    only: policy/app
