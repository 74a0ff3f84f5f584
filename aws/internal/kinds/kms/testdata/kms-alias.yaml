moto: true
delete:
  DeleteAlias:
    by: [AliasName]
    why: an alias's name is unique in its region, so the call takes no key
replies:
  - ListAliases:
      Aliases:
        - {AliasName: alias/app, TargetKeyId: 11111111-1111-1111-1111-111111111111}
        - {AliasName: alias/aws/s3}
