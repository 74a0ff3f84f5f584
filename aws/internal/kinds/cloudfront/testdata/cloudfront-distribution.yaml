moto: true
replies:
  - ListDistributions:
      DistributionList:
        Items:
          - Id: E1APP
            ARN: arn:aws:cloudfront::123456789012:distribution/E1APP
            DomainName: d1app.cloudfront.net
            Enabled: true
            Status: Deployed
            Aliases: {Items: [www.example.com]}
            WebACLId: arn:aws:wafv2:us-east-1:123456789012:global/webacl/site/acl-2
            ViewerCertificate: {ACMCertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}
            Origins:
              Items:
                - {DomainName: app-bucket.s3.us-east-1.amazonaws.com, OriginAccessControlId: E1CONTROL, CustomHeaders: {Items: [{HeaderName: key}]}}
                - {DomainName: app-bucket.s3.amazonaws.com, S3OriginConfig: {OriginAccessIdentity: origin-access-identity/cloudfront/E1IDENTITY}}
                - {DomainName: app-1.us-east-1.elb.amazonaws.com, VpcOriginConfig: {VpcOriginId: vo_1}}
                - DomainName: http000001.execute-api.us-east-1.amazonaws.com
                  CustomOriginConfig: {OriginMtlsConfig: {ClientCertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}}
            DefaultCacheBehavior: {CachePolicyId: cache-1, OriginRequestPolicyId: request-1, ResponseHeadersPolicyId: headers-1}
            CacheBehaviors:
              Items:
                - FunctionAssociations: {Items: [{FunctionARN: "arn:aws:cloudfront::123456789012:function/rewrite"}]}
                  LambdaFunctionAssociations: {Items: [{LambdaFunctionARN: "arn:aws:lambda:us-east-1:123456789012:function:app-function:3"}]}
  - GetDistributionConfig:
      ETag: first
      DistributionConfig:
        CallerReference: site
        Comment: site
        Enabled: true
        Logging: {Enabled: true, Bucket: app-bucket.s3.amazonaws.com}
        Origins: {Quantity: 1, Items: [{Id: s3, DomainName: app-bucket.s3.amazonaws.com}]}
        DefaultCacheBehavior: {TargetOriginId: s3, ViewerProtocolPolicy: allow-all}
  - GetDistributionConfig: {ETag: second, DistributionConfig: {Enabled: false}}
    after: UpdateDistribution
  - GetDistribution: {Distribution: {Status: Deployed}}
