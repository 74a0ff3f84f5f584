moto: true
delete:
  DisassociateResolverRule:
    by: [ResolverRuleId, VPCId]
    why: the call takes its two ends, and not its id
replies:
  - ListResolverRuleAssociations:
      ResolverRuleAssociations: [{Id: rslvr-rrassoc-00000001, ResolverRuleId: rslvr-rr-00000001, VPCId: vpc-00000001}]
