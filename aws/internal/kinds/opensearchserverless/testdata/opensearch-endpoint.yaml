sharesID: EC2 lists the same endpoint under the same id
replies:
  - ListVpcEndpoints: {VpcEndpointSummaries: [{Id: vpce-0000a055}]}
  - BatchGetVpcEndpoint:
      VpcEndpointDetails: [{Id: vpce-0000a055, Name: vectors, VpcId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}]
  - ec2.DescribeVpcEndpoints: {VpcEndpoints: [{VpcEndpointId: vpce-0000a055, VpcId: vpc-00000001}]}
