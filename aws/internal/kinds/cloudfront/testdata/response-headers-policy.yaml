replies:
  - ListResponseHeadersPolicies:
      ResponseHeadersPolicyList: {Items: [{ResponseHeadersPolicy: {Id: headers-1, ResponseHeadersPolicyConfig: {Name: strict}}}]}
  - CreateResponseHeadersPolicy: {ResponseHeadersPolicy: {Id: headers-1}}
