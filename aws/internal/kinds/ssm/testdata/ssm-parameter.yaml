moto: true
replies:
  - DescribeParameters:
      Parameters: [{Name: /app/setting, Type: SecureString, Version: 3, KeyId: 11111111-1111-1111-1111-111111111111}]
