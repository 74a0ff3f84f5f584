moto: true
replies:
  - GetAccountAuthorizationDetails:
      GroupDetailList: [{GroupName: app-group, Arn: "arn:aws:iam::123456789012:group/app-group"}]
  - GetGroup: {Group: {GroupName: app-group}}
    when: app-group
