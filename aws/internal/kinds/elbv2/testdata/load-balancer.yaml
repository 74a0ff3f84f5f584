moto: true
settings:
  fields: {Name: LoadBalancerName, LoadBalancerAttributes: Settings, MinimumLoadBalancerCapacity: ReservedUnits, "Subnet*": AvailabilityZones}
  waived:
    GetResourcePolicy: only a trust store has one
    EnableCapacityReservationProvisionStabilize: it only tells CloudFormation to wait
replies:
  - DescribeLoadBalancers:
      LoadBalancers:
        - LoadBalancerArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"
          LoadBalancerName: app
          DNSName: app-1.us-east-1.elb.amazonaws.com
          Type: application
          Scheme: internet-facing
          VpcId: vpc-00000001
          SecurityGroups: [sg-00000001]
          AvailabilityZones: [{SubnetId: subnet-00000001}]
        - LoadBalancerArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/k8s-front/2"
          LoadBalancerName: k8s-front
          Type: network
          VpcId: vpc-00000001
          AvailabilityZones: [{SubnetId: subnet-00000001, LoadBalancerAddresses: [{AllocationId: eipalloc-00000003}]}]
  - DescribeLoadBalancerAttributes:
      Attributes: [{Key: access_logs.s3.enabled, Value: "true"}, {Key: access_logs.s3.bucket, Value: app-bucket}]
    when: app/app/1
  - DescribeTags:
      TagDescriptions:
        - ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"
        - ResourceArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/k8s-front/2"
          Tags: [{Key: "eks:eks-cluster-name", Value: app}]
