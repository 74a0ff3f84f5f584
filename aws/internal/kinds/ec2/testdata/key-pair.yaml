moto: true
settings:
  fields: {PublicKeyMaterial: PublicKey, KeyType: PublicKey}
  waived: {KeyFormat: it is that of the private key that a create returns}
replies:
  - DescribeKeyPairs: {KeyPairs: [{KeyName: app, KeyPairId: key-00000001, PublicKey: ssh-ed25519 AAAA app}]}
  - ImportKeyPair: {KeyPairId: key-00000001}
