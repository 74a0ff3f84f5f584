moto: true
replies:
  - ListOriginAccessControls:
      OriginAccessControlList:
        Items: [{Id: E1CONTROL, Name: site, OriginAccessControlOriginType: s3, SigningBehavior: always, SigningProtocol: sigv4}]
  - CreateOriginAccessControl: {OriginAccessControl: {Id: E1CONTROL}}
