settings:
  fields: {"GetOriginRequestPolicy*": OriginRequestPolicyConfig}
  waived: {GetResourcePolicy: it cannot be shared and so has none}
replies:
  - ListOriginRequestPolicies:
      OriginRequestPolicyList:
        Items:
          - OriginRequestPolicy:
              Id: request-1
              OriginRequestPolicyConfig:
                Name: bare
                CookiesConfig: {CookieBehavior: none}
                HeadersConfig: {HeaderBehavior: none}
                QueryStringsConfig: {QueryStringBehavior: all}
  - CreateOriginRequestPolicy: {OriginRequestPolicy: {Id: request-1}}
