moto: true
settings:
  fields:
    AccessLoggingPolicy: AccessLog
    "*CookieStickinessPolicy": PolicyDescriptions
    ConnectionDrainingPolicy: ConnectionDraining
    CrossZone: CrossZoneLoadBalancing
    Listeners: ListenerDescriptions
  waived: {DescribeInstanceHealth: health is no setting}
replies:
  - DescribeLoadBalancers:
      LoadBalancerDescriptions:
        - LoadBalancerName: app
          DNSName: app-2.us-east-1.elb.amazonaws.com
          Scheme: internet-facing
          VPCId: vpc-00000001
          Subnets: [subnet-00000001]
          SecurityGroups: [sg-00000001]
          Instances: [{InstanceId: i-00000001}]
          ListenerDescriptions:
            - Listener:
                Protocol: HTTPS
                LoadBalancerPort: 443
                InstancePort: 80
                SSLCertificateId: "arn:aws:acm:us-east-1:123456789012:certificate/app"
  - DescribeLoadBalancerAttributes: {LoadBalancerAttributes: {AccessLog: {Enabled: true, S3BucketName: app-bucket}}}
  - DescribeTags: {TagDescriptions: [{LoadBalancerName: app}]}
  - CreateLoadBalancer: {DNSName: app-2.us-east-1.elb.amazonaws.com}
