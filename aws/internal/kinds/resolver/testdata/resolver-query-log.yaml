settings:
  waived: {GetResolverQueryLogConfig: the listing has all that it returns}
replies:
  - ListResolverQueryLogConfigs:
      ResolverQueryLogConfigs:
        - Id: rqlc-00000001
          Arn: arn:aws:route53resolver:us-east-1:123456789012:resolver-query-log-config/rqlc-00000001
          Name: queries
          AssociationCount: 1
          DestinationArn: arn:aws:s3:::app-bucket/queries
