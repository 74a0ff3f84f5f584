replies:
  - ListCloudFrontOriginAccessIdentities:
      CloudFrontOriginAccessIdentityList: {Items: [{Id: E1IDENTITY, Comment: site}]}
