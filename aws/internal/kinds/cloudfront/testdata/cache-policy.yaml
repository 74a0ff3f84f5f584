settings:
  fields: {"GetCachePolicy*": CachePolicyConfig}
  waived: {GetResourcePolicy: it cannot be shared and so has none}
replies:
  - ListCachePolicies:
      CachePolicyList: {Items: [{CachePolicy: {Id: cache-1, CachePolicyConfig: {Name: pages, MinTTL: 0}}}]}
  - CreateCachePolicy: {CachePolicy: {Id: cache-1}}
