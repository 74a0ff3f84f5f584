moto: true
delete:
  ChangeResourceRecordSets:
    also: [ChangeBatch]
    why: Route 53 deletes a record only if it is sent whole, with its health check
replies:
  - ListResourceRecordSets:
      ResourceRecordSets:
        - {Name: _proof.example.com., Type: CNAME, TTL: 300, ResourceRecords: [{Value: _proof.acm-validations.aws.}]}
        - Name: app.example.com.
          Type: A
          HealthCheckId: 33333333-3333-3333-3333-333333333331
          AliasTarget: {HostedZoneId: Z35SXDOTRQ7X7K, DNSName: dualstack.app-1.us-east-1.elb.amazonaws.com.}
        - {Name: signed.example.com., Type: NS, TTL: 300, ResourceRecords: [{Value: ns-1.awsdns-01.org.}]}
        - {Name: www.example.com., Type: CNAME, TTL: 300, ResourceRecords: [{Value: app.example.com}]}
    when: Z1
