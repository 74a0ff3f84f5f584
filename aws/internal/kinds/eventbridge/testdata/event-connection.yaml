moto: true
replies:
  - ListConnections:
      Connections: [{Name: chat-login, ConnectionArn: "arn:aws:events:us-east-1:123456789012:connection/chat-login/1"}]
  - DescribeConnection:
      KmsKeyIdentifier: 11111111-1111-1111-1111-111111111111
