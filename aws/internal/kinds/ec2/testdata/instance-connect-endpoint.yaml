settings:
  waived: {ClientToken: it only tells one request from another}
replies:
  - DescribeInstanceConnectEndpoints:
      InstanceConnectEndpoints:
        - InstanceConnectEndpointId: eice-00000001
          VpcId: vpc-00000001
          SubnetId: subnet-00000001
          SecurityGroupIds: [sg-00000001]
          PreserveClientIp: true
  - CreateInstanceConnectEndpoint: {InstanceConnectEndpoint: {InstanceConnectEndpointId: eice-00000001}}
