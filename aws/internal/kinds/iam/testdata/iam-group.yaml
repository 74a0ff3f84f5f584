moto: true
settings:
  fields: {Policies: GroupPolicyList, GetGroupPolicy: GroupPolicyList, ListGroupPolicies: GroupPolicyList}
  kinds: {ManagedPolicyArns: group-policy-attachment, ListAttachedGroupPolicies: group-policy-attachment}
replies:
  - GetAccountAuthorizationDetails:
      GroupDetailList: [{GroupName: app-group, Arn: "arn:aws:iam::123456789012:group/app-group"}]
  - GetGroup: {Group: {GroupName: app-group}}
    when: app-group
