moto: true
settings:
  waived: {GetResolverRule: the listing has all that it returns}
replies:
  - ListResolverRules:
      ResolverRules:
        - Id: rslvr-rr-00000001
          Arn: arn:aws:route53resolver:us-east-1:123456789012:resolver-rule/rslvr-rr-00000001
          RuleType: FORWARD
          DomainName: corp.example.com.
          ResolverEndpointId: rslvr-out-00000001
