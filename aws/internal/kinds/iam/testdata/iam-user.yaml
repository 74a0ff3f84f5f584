moto: true
settings:
  fields: {Policies: UserPolicyList, GetUserPolicy: UserPolicyList, ListUserPolicies: UserPolicyList, ListUserTags: Tags}
  kinds:
    ManagedPolicyArns: user-policy-attachment
    ListAttachedUserPolicies: user-policy-attachment
    Groups: group-membership
    ListGroupsForUser: group-membership
  waived:
    LoginProfile: its password is named as lost
delete:
  DeleteVirtualMFADevice:
    by: [SerialNumber]
    why: it deletes the device that the call before took from the user
replies:
  - GetAccountAuthorizationDetails:
      UserDetailList:
        - UserName: app-user
          Arn: arn:aws:iam::123456789012:user/app-user
          PermissionsBoundary: {PermissionsBoundaryArn: "arn:aws:iam::123456789012:policy/app"}
  - GetUser: {User: {UserName: app-user}}
    when: app-user
  - ListAccessKeys: {AccessKeyMetadata: [{UserName: app-user, AccessKeyId: AKIAIOSFODNN7EXAMPLE, Status: Active}]}
    when: app-user
  - ListMFADevices: {MFADevices: [{UserName: app-user, SerialNumber: "arn:aws:iam::123456789012:mfa/phone"}]}
    when: app-user
