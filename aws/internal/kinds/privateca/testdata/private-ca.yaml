replies:
  - ListCertificateAuthorities:
      CertificateAuthorities:
        - Arn: arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/app
          Status: ACTIVE
          Type: ROOT
          RevocationConfiguration: {CrlConfiguration: {Enabled: true, S3BucketName: app-bucket}}
