replies:
  - ListServices: {Items: [{Arn: "arn:aws:vpc-lattice:us-east-1:123456789012:service/svc-pay"}]}
  - GetService:
      Id: svc-pay
      Arn: arn:aws:vpc-lattice:us-east-1:123456789012:service/svc-pay
      CertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/app
