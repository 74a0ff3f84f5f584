replies:
  - GetConnections:
      ConnectionList:
        - Name: warehouse
          ConnectionType: JDBC
          AuthenticationConfiguration:
            SecretArn: arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf
            KmsKeyArn: 11111111-1111-1111-1111-111111111111
          PhysicalConnectionRequirements: {SubnetId: subnet-00000001, SecurityGroupIdList: [sg-00000001]}
