settings:
  fields: {DescribeCertificateAuthority: CertificateAuthorityConfiguration}
  waived:
    DescribeCertificateAuthorityAuditReport: a report is no setting
    "GetCertificate*": AWS keeps the deleted authority with its certificates, and a restore brings back that one
    ListPermissions: AWS keeps the deleted authority, and a restore brings back that one
replies:
  - ListCertificateAuthorities:
      CertificateAuthorities:
        - Arn: arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/app
          Status: ACTIVE
          Type: ROOT
          RevocationConfiguration: {CrlConfiguration: {Enabled: true, S3BucketName: app-bucket}}
