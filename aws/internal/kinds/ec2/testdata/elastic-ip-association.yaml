moto: true
settings:
  fields: {EIP: PublicIp}
replies:
  - DescribeAddresses:
      Addresses:
        - {AllocationId: eipalloc-00000002, PublicIp: 192.0.2.2, AssociationId: eipassoc-00000001, NetworkInterfaceId: eni-00000002}
        - {AllocationId: eipalloc-00000003, PublicIp: 192.0.2.3, AssociationId: eipassoc-00000002, NetworkInterfaceId: eni-00000005}
        - {AllocationId: eipalloc-00000004, PublicIp: 192.0.2.4, AssociationId: eipassoc-00000003, InstanceId: i-00000001}
  - AssociateAddress: {AssociationId: eipassoc-00000001}
