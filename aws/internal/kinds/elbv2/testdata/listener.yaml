moto: true
settings:
  fields: {ListenerAttributes: Settings}
  waived: {GetResourcePolicy: only a trust store has one}
replies:
  - DescribeListeners:
      Listeners:
        - ListenerArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener/app/app/1/1"
          LoadBalancerArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"
          Protocol: HTTPS
          Port: 443
          SslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
          Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}]
          DefaultActions:
            - Type: authenticate-cognito
              AuthenticateCognitoConfig:
                UserPoolArn: arn:aws:cognito-idp:us-east-1:123456789012:userpool/us-east-1_app
                UserPoolClientId: web
                UserPoolDomain: login
            - {Type: forward, TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}
    when: app/app/1
  - DescribeTags: {TagDescriptions: [{ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:listener/app/app/1/1"}]}
