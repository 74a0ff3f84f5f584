replies:
  - ListRegexPatternSets:
      RegexPatternSets: [{Id: set-2, Name: paths, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/regexpatternset/paths/set-2"}]
    when: REGIONAL
  - GetRegexPatternSet: {RegexPatternSet: {RegularExpressionList: [{RegexString: ^/admin}]}}
  - CreateRegexPatternSet:
      Summary: {Id: set-2, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/regexpatternset/paths/set-2"}
