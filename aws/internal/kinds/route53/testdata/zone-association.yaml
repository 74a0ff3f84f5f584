moto: true
replies:
  - ListHostedZones:
      HostedZones: [&zone {Id: /hostedzone/Z5, Name: shared., Config: {PrivateZone: true}}]
  - GetHostedZone:
      HostedZone: *zone
      VPCs: [{VPCId: vpc-00000001, VPCRegion: us-east-1}, &other {VPCId: vpc-0000000f, VPCRegion: eu-west-1}]
    when: Z5
  - {GetHostedZone: {HostedZone: *zone, VPCs: [*other]}, when: Z5, after: DisassociateVPCFromHostedZone}
  - GetHostedZone: {HostedZone: *zone, VPCs: [{VPCId: vpc-00000001, VPCRegion: us-east-1}, *other]}
    when: Z5
    after: AssociateVPCWithHostedZone
