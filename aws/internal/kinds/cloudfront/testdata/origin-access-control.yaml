moto: true
settings:
  fields: {"*OriginAccessControl*": SigningBehavior} # its listing has every field of its configuration
  waived: {GetResourcePolicy: it cannot be shared and so has none}
replies:
  - ListOriginAccessControls:
      OriginAccessControlList:
        Items: [{Id: E1CONTROL, Name: site, OriginAccessControlOriginType: s3, SigningBehavior: always, SigningProtocol: sigv4}]
  - CreateOriginAccessControl: {OriginAccessControl: {Id: E1CONTROL}}
