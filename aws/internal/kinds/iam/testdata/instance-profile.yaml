moto: true
settings:
  kinds: {Roles: instance-profile-role}
  waived:
    ListInstanceProfileTags: its tags are read by another call
replies:
  - ListInstanceProfiles:
      InstanceProfiles:
        - &profile {InstanceProfileName: app, Arn: "arn:aws:iam::123456789012:instance-profile/app", Roles: [{RoleName: app}]}
  - GetInstanceProfile: {InstanceProfile: *profile}
    when: '"app"'
