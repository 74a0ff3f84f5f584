moto: true
replies:
  - ListCertificates:
      CertificateSummaryList: [{CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}]
  - DescribeCertificate:
      Certificate:
        CertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/app
        DomainName: example.com
        Status: ISSUED
        CertificateAuthorityArn: arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/app
        DomainValidationOptions: [{DomainName: example.com, ResourceRecord: {Name: _proof.example.com., Type: CNAME}}]
    when: certificate/app
