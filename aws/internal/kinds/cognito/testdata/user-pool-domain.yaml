moto: true
replies:
  - DescribeUserPoolDomain:
      DomainDescription:
        Domain: login.example.com
        UserPoolId: us-east-1_app
        Status: ACTIVE
        CloudFrontDistribution: d1login.cloudfront.net
        CustomDomainConfig: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}
