moto: true
settings:
  fields: {Url: Arn, ListOpenIDConnectProviderTags: Tags}
replies:
  - ListOpenIDConnectProviders:
      OpenIDConnectProviderList: [{Arn: "arn:aws:iam::123456789012:oidc-provider/oidc.example.com"}]
  - GetOpenIDConnectProvider: {ClientIDList: [sts.amazonaws.com]}
    when: oidc.example.com
