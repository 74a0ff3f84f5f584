moto: true
replies:
  - ListInstanceProfiles:
      InstanceProfiles:
        - &profile {InstanceProfileName: app-2, Arn: "arn:aws:iam::123456789012:instance-profile/app-2", Roles: [{RoleName: app}]}
  - GetInstanceProfile: {InstanceProfile: *profile}
    when: '"app-2"'
