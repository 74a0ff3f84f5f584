moto: true
replies:
  - GetDomainNames:
      Items:
        - DomainName: api.example.com
          RegionalDomainName: d-1.execute-api.us-east-1.amazonaws.com
          RegionalCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/app
          MutualTlsAuthentication: {TruststoreUri: "s3://app-bucket/trust.pem"}
