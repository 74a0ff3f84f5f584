moto: true
replies:
  - ListAliases:
      Aliases:
        - {AliasName: alias/app, TargetKeyId: 11111111-1111-1111-1111-111111111111}
        - {AliasName: alias/aws/s3}
