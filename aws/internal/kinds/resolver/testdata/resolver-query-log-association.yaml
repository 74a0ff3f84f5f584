delete:
  DisassociateResolverQueryLogConfig:
    by: [ResolverQueryLogConfigId, ResourceId]
    why: the call takes its two ends, and not its id
replies:
  - ListResolverQueryLogConfigAssociations:
      ResolverQueryLogConfigAssociations: [{Id: rqlca-00000001, ResolverQueryLogConfigId: rqlc-00000001, ResourceId: vpc-00000001}]
