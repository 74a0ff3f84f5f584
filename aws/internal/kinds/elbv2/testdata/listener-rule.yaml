moto: true
settings:
  waived: {GetResourcePolicy: only a trust store has one}
replies:
  - DescribeRules:
      Rules:
        - RuleArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener-rule/app/app/1/1/1"
          Priority: "10"
          Conditions: [{Field: path-pattern, Values: [/api/*], PathPatternConfig: {Values: [/api/*]}}]
          Actions:
            - Type: authenticate-cognito
              AuthenticateCognitoConfig:
                UserPoolArn: arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app
                UserPoolClientId: web
                UserPoolDomain: login
            - {Type: forward, TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}
    when: listener/app/app/1/1
  - DescribeTags: {TagDescriptions: [{ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener-rule/app/app/1/1/1"}]}
