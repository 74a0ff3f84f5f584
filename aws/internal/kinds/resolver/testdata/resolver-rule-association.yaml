moto: true
replies:
  - ListResolverRuleAssociations:
      ResolverRuleAssociations: [{Id: rslvr-rrassoc-00000001, ResolverRuleId: rslvr-rr-00000001, VPCId: vpc-00000001}]
