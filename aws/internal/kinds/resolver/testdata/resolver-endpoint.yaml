moto: true
settings:
  waived: {GetResolverEndpoint: the listing has all that it returns}
replies:
  - ListResolverEndpoints:
      ResolverEndpoints:
        - Id: rslvr-out-00000001
          Arn: arn:aws:route53resolver:us-east-1:123456789012:resolver-endpoint/rslvr-out-00000001
          Direction: OUTBOUND
          HostVPCId: vpc-00000001
          SecurityGroupIds: [sg-00000001]
  - ListResolverEndpointIpAddresses: {IpAddresses: [{SubnetId: subnet-00000001, Ip: 10.0.0.53}]}
  - CreateResolverEndpoint: {ResolverEndpoint: {Id: rslvr-out-00000001}}
