moto: true
settings:
  waived: {GetResourcePolicy: only a trust store has one}
replies:
  - DescribeTargetHealth: {TargetHealthDescriptions: [{Target: {Id: i-00000001, Port: 80}}]}
    when: targetgroup/app/1
  - DescribeTargetHealth:
      TargetHealthDescriptions: [{Target: {Id: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1", Port: 443}}]
    when: targetgroup/front/2
  - DescribeTargetHealth:
      TargetHealthDescriptions: [{Target: {Id: "arn:aws:lambda:us-east-1:123456789012:function:app-function"}}]
    when: targetgroup/hooks/3
