replies:
  - ListServiceNetworks: {Items: [{Id: sn-mesh, Name: mesh, Arn: "arn:aws:vpc-lattice:us-east-1:123456789012:servicenetwork/sn-mesh"}]}
