moto: true
replies:
  - ListWebACLs:
      WebACLs: [{Id: acl-1, Name: front, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/front/acl-1"}]
    when: REGIONAL
  - ListWebACLs:
      WebACLs: [{Id: acl-2, Name: site, ARN: "arn:aws:wafv2:us-east-1:123456789012:global/webacl/site/acl-2"}]
    when: CLOUDFRONT
  - GetWebACL:
      LockToken: fresh
      WebACL:
        DefaultAction: {Allow: {}}
        VisibilityConfig: &quiet {MetricName: front}
        Rules:
          - Name: office
            VisibilityConfig: *quiet
            Statement:
              NotStatement:
                Statement:
                  OrStatement:
                    Statements:
                      - IPSetReferenceStatement: {ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/ipset/office/set-1"}
                      - RegexPatternSetReferenceStatement:
                          ARN: arn:aws:wafv2:us-east-1:123456789012:regional/regexpatternset/paths/set-2
                          FieldToMatch: {UriPath: {}}
                          TextTransformations: [{Type: NONE}]
          - Name: shared
            VisibilityConfig: *quiet
            Statement: {RuleGroupReferenceStatement: {ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/rulegroup/shared/group-1"}}
    when: acl-1
  - GetLoggingConfiguration:
      LoggingConfiguration: {LogDestinationConfigs: ["arn:aws:logs:us-east-1:123456789012:log-group:/app/log"]}
    when: acl-1
  - CreateWebACL:
      Summary: {Id: acl-1, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/front/acl-1"}
