delete:
  UpdateLoggingConfiguration:
    also: [LoggingConfiguration]
    why: AWS takes away one destination at a time, so each call names those that are left
replies:
  - ListFirewalls: {Firewalls: [{FirewallArn: "arn:aws:network-firewall:us-east-1:123456789012:firewall/egress"}]}
  - DescribeFirewall:
      Firewall:
        FirewallArn: arn:aws:network-firewall:us-east-1:123456789012:firewall/egress
        FirewallName: egress
        FirewallPolicyArn: arn:aws:network-firewall:us-east-1:123456789012:firewall-policy/strict
        NatGatewayMappings: [{NatGatewayId: nat-00000001}]
        EncryptionConfiguration: {KeyId: 11111111-1111-1111-1111-111111111111}
        DeleteProtection: true
        VpcId: vpc-00000001
        SubnetMappings: [{SubnetId: subnet-00000001}]
      FirewallStatus: {Status: READY, SyncStates: {us-east-1a: {Attachment: {EndpointId: vpce-0000f001}}}}
  - ec2.DescribeVpcEndpoints: {VpcEndpoints: [{VpcEndpointId: vpce-0000f001, VpcId: vpc-00000001, VpcEndpointType: GatewayLoadBalancer}]}
  - DescribeLoggingConfiguration:
      LoggingConfiguration:
        LogDestinationConfigs:
          - {LogType: ALERT, LogDestinationType: CloudWatchLogs, LogDestination: {logGroup: /app/log}}
          - {LogType: FLOW, LogDestinationType: S3, LogDestination: {bucketName: app-bucket}}
          - {LogType: TLS, LogDestinationType: KinesisDataFirehose, LogDestination: {deliveryStream: app-hose}}
