moto: true
settings:
  fields: {ApiId: RestApiId, ApiMappingKey: BasePath, GetBasePathMapping: BasePath}
replies:
  - GetBasePathMappings:
      Items: [{BasePath: orders, RestApiId: rest000001, Stage: live}, {BasePath: shop, RestApiId: http000001, Stage: $default}]
    when: api.example.com
  - apigatewayv2.GetApiMappings:
      Items: [{ApiMappingId: map001, ApiMappingKey: shop, ApiId: http000001, Stage: $default}]
    when: api.example.com
