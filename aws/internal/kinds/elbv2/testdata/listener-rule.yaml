moto: true
replies:
  - DescribeRules:
      Rules:
        - RuleArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener-rule/app/app/1/1/1"
          Priority: "10"
          Conditions: [{Field: path-pattern, Values: [/api/*], PathPatternConfig: {Values: [/api/*]}}]
          Actions: [{Type: forward, TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}]
  - DescribeTags: {TagDescriptions: [{ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener-rule/app/app/1/1/1"}]}
