moto: true
replies:
  - GetAccountAuthorizationDetails:
      UserDetailList: [{UserName: member, Arn: "arn:aws:iam::123456789012:user/member", GroupList: [app-group]}]
  - GetUser: {User: {UserName: member}}
    when: member
  - ListGroupsForUser: {Groups: [{GroupName: app-group}]}
    when: '"member"'
