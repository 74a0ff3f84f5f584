settings:
  fields: {"GetResponseHeadersPolicy*": ResponseHeadersPolicyConfig}
  waived: {GetResourcePolicy: it cannot be shared and so has none}
replies:
  - ListResponseHeadersPolicies:
      ResponseHeadersPolicyList: {Items: [{ResponseHeadersPolicy: {Id: headers-1, ResponseHeadersPolicyConfig: {Name: strict}}}]}
  - CreateResponseHeadersPolicy: {ResponseHeadersPolicy: {Id: headers-1}}
