moto: true
replies:
  - GetVpcLinks:
      Items: [{Id: link01, Name: orders, Status: AVAILABLE, TargetArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"]}]
