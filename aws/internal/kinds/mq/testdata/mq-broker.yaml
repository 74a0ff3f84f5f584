moto: true
replies:
  - ListBrokers: {BrokerSummaries: [{BrokerId: b-0001}]}
  - DescribeBroker:
      BrokerId: b-0001
      BrokerArn: arn:aws:mq:us-east-1:123456789012:broker:orders:b-0001
      BrokerName: orders
      BrokerState: RUNNING
      EngineType: ActiveMQ
      HostInstanceType: mq.m5.large
      SubnetIds: [subnet-00000001]
      SecurityGroups: [sg-00000001]
      EncryptionOptions: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
      Logs: {General: true, GeneralLogGroup: /app/log}
      BrokerInstances: [{Endpoints: ["ssl://b-0001-1.mq.us-east-1.amazonaws.com:61617"]}]
