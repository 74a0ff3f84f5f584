moto: true
replies:
  - ListApiDestinations:
      ApiDestinations:
        - Name: chat
          ApiDestinationArn: arn:aws:events:us-east-1:123456789012:api-destination/chat/1
          ConnectionArn: arn:aws:events:us-east-1:123456789012:connection/chat-login/1
          InvocationEndpoint: https://chat.example.com/hook
