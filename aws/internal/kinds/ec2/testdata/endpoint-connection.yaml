delete:
  RejectVpcEndpointConnections:
    by: [ServiceId, VpcEndpointId]
    why: the call takes its two ends, and not its id
replies:
  - DescribeVpcEndpointConnections:
      VpcEndpointConnections:
        - VpcEndpointConnectionId: vpce-con-00000001
          ServiceId: vpce-svc-00000001
          VpcEndpointId: vpce-00000099
          VpcEndpointOwner: "210987654321"
        - VpcEndpointConnectionId: vpce-con-00000002
          ServiceId: vpce-svc-00000001
          VpcEndpointId: vpce-00000001
          VpcEndpointOwner: "123456789012"
