settings:
  fields: {GetWebACLForResource: WebACLArn}
  kinds: {GetLoggingConfiguration: web-acl, GetPermissionPolicy: waf-rule-group}
delete:
  DisassociateWebACL:
    by: [ResourceArn]
    why: a resource has at most one web ACL, so the call takes only that end
replies:
  - ListResourcesForWebACL: {ResourceArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"]}
    when: [APPLICATION_LOAD_BALANCER, regional/webacl/front/acl-1]
  - ListResourcesForWebACL: {ResourceArns: ["arn:aws:apigateway:us-east-1::/restapis/rest000001/stages/live"]}
    when: [API_GATEWAY, regional/webacl/front/acl-1]
  - ListResourcesForWebACL: {ResourceArns: ["arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app"]}
    when: [COGNITO_USER_POOL, regional/webacl/front/acl-1]
