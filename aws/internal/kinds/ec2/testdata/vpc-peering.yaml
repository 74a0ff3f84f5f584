moto: true
settings:
  fields: {PeerOwnerId: AccepterVpcInfo, PeerRegion: AccepterVpcInfo, PeerVpcId: AccepterVpcInfo}
  waived: {"*Role*": it only tells CloudFormation how to accept the request}
replies:
  - DescribeVpcPeeringConnections:
      VpcPeeringConnections:
        - VpcPeeringConnectionId: pcx-00000001
          Status: {Code: active}
          RequesterVpcInfo: {VpcId: vpc-00000001}
          AccepterVpcInfo: {VpcId: vpc-00000002}
  - CreateVpcPeeringConnection: {VpcPeeringConnection: {VpcPeeringConnectionId: pcx-00000001}}
