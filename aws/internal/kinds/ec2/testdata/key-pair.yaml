moto: true
replies:
  - DescribeKeyPairs: {KeyPairs: [{KeyName: app, KeyPairId: key-00000001, PublicKey: ssh-ed25519 AAAA app}]}
  - ImportKeyPair: {KeyPairId: key-00000001}
