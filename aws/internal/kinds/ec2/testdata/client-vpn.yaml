replies:
  - DescribeClientVpnEndpoints:
      ClientVpnEndpoints:
        - ClientVpnEndpointId: cvpn-endpoint-00000001
          VpcId: vpc-00000001
          CreationTime: "2024-05-01T10:00:00"
          SecurityGroupIds: [sg-00000001]
          ServerCertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/app"
          AuthenticationOptions:
            - MutualAuthentication: {ClientRootCertificateChain: "arn:aws:acm:us-east-1:123456789012:certificate/app"}
          ConnectionLogOptions: {CloudwatchLogGroup: /app/log}
          ClientConnectOptions: {LambdaFunctionArn: "arn:aws:lambda:us-east-1:123456789012:function:app-function"}
