replies:
  - ListRuleGroups:
      RuleGroups: [{Id: group-1, Name: shared, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/rulegroup/shared/group-1"}]
    when: REGIONAL
  - GetRuleGroup:
      RuleGroup:
        Capacity: 50
        VisibilityConfig: &quiet {MetricName: shared}
        Rules:
          - Name: both
            VisibilityConfig: *quiet
            Statement:
              AndStatement:
                Statements:
                  - IPSetReferenceStatement: {ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/ipset/office/set-1"}
                  - RegexPatternSetReferenceStatement:
                      ARN: arn:aws:wafv2:us-east-1:123456789012:regional/regexpatternset/paths/set-2
                      FieldToMatch: {UriPath: {}}
                      TextTransformations: [{Type: NONE}]
  - CreateRuleGroup:
      Summary: {Id: group-1, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/rulegroup/shared/group-1"}
