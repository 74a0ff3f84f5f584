settings:
  fields: {OptionConfigurations: Options}
replies:
  - DescribeOptionGroups:
      OptionGroupsList:
        - OptionGroupName: app-options
          OptionGroupArn: arn:aws:rds:us-east-1:123456789012:og:app-options
          EngineName: oracle-ee
          MajorEngineVersion: "19"
          Options: [{OptionName: OEM, VpcSecurityGroupMemberships: [{VpcSecurityGroupId: sg-00000001}]}]
        - OptionGroupName: backup-options
          OptionGroupArn: arn:aws:rds:us-east-1:123456789012:og:backup-options
          Options: [{OptionName: SQLSERVER_BACKUP_RESTORE, OptionSettings: [{Name: IAM_ROLE_ARN, Value: "arn:aws:iam::123456789012:role/app"}]}]
