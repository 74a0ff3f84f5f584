moto: true
settings:
  fields: {"Domain*": DhcpConfigurations, "N*": DhcpConfigurations, Ipv6AddressPreferredLeaseTime: DhcpConfigurations}
replies:
  - DescribeDhcpOptions:
      DhcpOptions: [{DhcpOptionsId: dopt-00000001, DhcpConfigurations: [{Key: domain-name, Values: [{Value: example.com}]}]}]
  - CreateDhcpOptions: {DhcpOptions: {DhcpOptionsId: dopt-00000001}}
