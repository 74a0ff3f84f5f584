moto: true
settings:
  fields: {AvailabilityZoneAddresses: NatGatewayAddresses, PrivateIpAddress: NatGatewayAddresses, "Secondary*": NatGatewayAddresses}
  waived: {MaxDrainDurationSeconds: it belongs to a call that removes an address}
replies:
  - DescribeNatGateways:
      NatGateways:
        - NatGatewayId: nat-00000001
          VpcId: vpc-00000001
          SubnetId: subnet-00000001
          State: available
          ConnectivityType: public
          NatGatewayAddresses: [{AllocationId: eipalloc-00000001, IsPrimary: true}]
        - NatGatewayId: nat-00000002
          VpcId: vpc-00000001
          State: available
          AvailabilityMode: regional
          AutoProvisionZones: enabled
          RouteTableId: rtb-00000005
          NatGatewayAddresses: [{AllocationId: eipalloc-00000005}]
  - DescribeRouteTables: {RouteTables: [{RouteTableId: rtb-00000005, VpcId: vpc-00000001}]}
  - DescribeAddresses: {Addresses: [{AllocationId: eipalloc-00000005, PublicIp: 192.0.2.5, ServiceManaged: rnat}]}
  - CreateNatGateway: {NatGateway: {NatGatewayId: nat-00000001}}
