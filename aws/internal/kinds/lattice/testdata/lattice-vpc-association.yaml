replies:
  - ListServiceNetworkVpcAssociations:
      Items:
        - Id: snva-1
          Arn: arn:aws:vpc-lattice:us-east-1:123456789012:servicenetworkvpcassociation/snva-1
          ServiceNetworkId: sn-mesh
          VpcId: vpc-00000001
  - GetServiceNetworkVpcAssociation: {SecurityGroupIds: [sg-00000001]}
