moto: true
listsWithout:
  DescribeDomains: each domain is then described alone
  DescribeDomain: it is only for a domain that a batch lacks
replies:
  - ListDomainNames: {DomainNames: [{DomainName: search}]}
  - DescribeDomains:
      DomainStatusList:
        - DomainName: search
          ARN: arn:aws:es:us-east-1:123456789012:domain/search
          ClusterConfig: {InstanceType: m5.large.search, InstanceCount: 2}
          VPCOptions: {VPCId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
          EncryptionAtRestOptions: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
          CognitoOptions: {RoleArn: "arn:aws:iam::123456789012:role/app", UserPoolId: us-east-1_app}
          DomainEndpointOptions: {CustomEndpointCertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"}
          LogPublishingOptions:
            AUDIT_LOGS: {Enabled: true, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*"}
