moto: true
settings:
  fields: {HostedZoneConfig: Config, HostedZoneFeatures: Features, QueryLoggingConfig: QueryLogGroup}
  waived: {HostedZoneTags: "they are its tags, which are put back and compared"}
replies:
  - ListHostedZones:
      HostedZones:
        - &public {Id: /hostedzone/Z1, Name: example.com., Config: {Comment: public}}
        - &private {Id: /hostedzone/Z2, Name: internal., Config: {PrivateZone: true}}
        - &signed {Id: /hostedzone/Z3, Name: signed.example.com.}
        - &discovered
          Id: /hostedzone/Z4
          Name: discovered.
          LinkedService:
            ServicePrincipal: servicediscovery.amazonaws.com
            Description: arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-1
  - {GetHostedZone: {HostedZone: *public}, when: Z1}
  - {GetHostedZone: {HostedZone: *private, VPCs: [{VPCId: vpc-00000001, VPCRegion: us-east-1}]}, when: Z2}
  - {GetHostedZone: {HostedZone: *signed, DelegationSet: {NameServers: [ns-1.awsdns-01.org]}}, when: Z3}
  - {GetHostedZone: {HostedZone: *discovered}, when: Z4}
  - GetDNSSEC:
      Status: {ServeSignature: SIGNING}
      KeySigningKeys: [{KmsArn: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"}]
    when: Z3
  - CreateHostedZone: {HostedZone: *public}
  - ListQueryLoggingConfigs:
      QueryLoggingConfigs: [{HostedZoneId: Z3, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:/app/log"}]
