replies:
  - DescribeClientVpnTargetNetworks:
      ClientVpnTargetNetworks:
        - AssociationId: cvpn-assoc-00000001
          ClientVpnEndpointId: cvpn-endpoint-00000001
          VpcId: vpc-00000001
          TargetNetworkId: subnet-00000001
          SecurityGroups: [sg-00000001]
  - AssociateClientVpnTargetNetwork: {AssociationId: cvpn-assoc-00000001}
