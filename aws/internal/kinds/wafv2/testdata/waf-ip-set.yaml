moto: true
replies:
  - ListIPSets:
      IPSets: [{Id: set-1, Name: office, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/ipset/office/set-1"}]
    when: REGIONAL
  - GetIPSet: {IPSet: {IPAddressVersion: IPV4, Addresses: [192.0.2.0/24]}}
  - CreateIPSet:
      Summary: {Id: set-1, ARN: "arn:aws:wafv2:us-east-1:123456789012:regional/ipset/office/set-1"}
