moto: true
settings:
  waived: {GetScheduleGroup: it returns what the listing does}
replies:
  - ListScheduleGroups:
      ScheduleGroups:
        - {Name: default, Arn: "arn:aws:scheduler:us-east-1:123456789012:schedule-group/default"}
        - {Name: billing, State: ACTIVE, Arn: "arn:aws:scheduler:us-east-1:123456789012:schedule-group/billing"}
