moto: true
settings:
  fields: {ApiId: RestApiId, ApiMappingKey: BasePath, GetBasePathMapping: BasePath}
delete:
  DeleteApiMapping:
    by: [DomainName, ApiMappingId]
    why: version 2 of the API knows a mapping by an id, and not by its path
replies:
  - GetBasePathMappings:
      Items: [{BasePath: orders, RestApiId: rest000001, Stage: live}, {BasePath: shop, RestApiId: http000001, Stage: $default}]
    when: api.example.com
  - apigatewayv2.GetApiMappings:
      Items: [{ApiMappingId: map001, ApiMappingKey: shop, ApiId: http000001, Stage: $default}]
    when: api.example.com
