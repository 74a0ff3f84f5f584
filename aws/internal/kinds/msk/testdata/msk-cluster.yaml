moto: true
replies:
  - ListClustersV2:
      ClusterInfoList:
        - ClusterArn: arn:aws:kafka:us-east-1:123456789012:cluster/app/1
          ClusterName: app
          Provisioned:
            NumberOfBrokerNodes: 2
            ClientAuthentication: {Tls: {CertificateAuthorityArnList: ["arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/app"]}}
            BrokerNodeGroupInfo: {InstanceType: kafka.m5.large, ClientSubnets: [subnet-00000001], SecurityGroups: [sg-00000001]}
            EncryptionInfo: {EncryptionAtRest: {DataVolumeKMSKeyId: 11111111-1111-1111-1111-111111111111}}
            LoggingInfo: {BrokerLogs: {CloudWatchLogs: {LogGroup: /app/log}, S3: {Bucket: app-bucket}, Firehose: {DeliveryStream: app-hose}}}
        - ClusterArn: arn:aws:kafka:us-east-1:123456789012:cluster/events/2
          ClusterName: events
          Serverless: {VpcConfigs: [{SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}]}
