moto: true
settings:
  waived: {GetService: the listing has all that it returns}
replies:
  - ListServices:
      Services:
        - {Id: srv-1, Arn: "arn:aws:servicediscovery:us-east-1:123456789012:service/srv-1", Name: web}
        - {Id: srv-2, Arn: "arn:aws:servicediscovery:us-east-1:123456789012:service/srv-2", Name: web-connect}
    when: ns-1
