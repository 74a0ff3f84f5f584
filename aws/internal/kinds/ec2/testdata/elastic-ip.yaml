moto: true
settings:
  fields: {TransferAddress: PublicIp, IpamPoolId: PublicIpv4Pool}
  kinds: {InstanceId: elastic-ip-association}
replies:
  - DescribeAddresses:
      Addresses:
        - {AllocationId: eipalloc-00000001, PublicIp: 192.0.2.1, Domain: vpc, NetworkBorderGroup: us-east-1}
        - {AllocationId: eipalloc-00000006, PublicIp: 192.0.2.6, ServiceManaged: alb, NetworkInterfaceId: eni-00000005}
  - AllocateAddress: {AllocationId: eipalloc-00000001, PublicIp: 192.0.2.1}
