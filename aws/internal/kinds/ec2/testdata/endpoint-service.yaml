moto: true
replies:
  - DescribeVpcEndpointServiceConfigurations:
      ServiceConfigurations:
        - ServiceId: vpce-svc-00000001
          NetworkLoadBalancerArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/k8s-front/2"]
          GatewayLoadBalancerArns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/k8s-front/2"]
