moto: true
replies:
  - ListNamespaces: {Namespaces: [{Id: ns-1, Arn: "arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-1", Name: app.local}]}
