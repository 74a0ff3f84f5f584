replies:
  - ListServiceNetworkServiceAssociations:
      Items:
        - Id: snsa-1
          Arn: arn:aws:vpc-lattice:us-east-1:123456789012:servicenetworkserviceassociation/snsa-1
          ServiceNetworkId: sn-mesh
          ServiceId: svc-pay
