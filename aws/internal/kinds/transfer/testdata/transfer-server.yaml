replies:
  - ListServers: {Servers: [{ServerId: s-00000000000000001}]}
  - DescribeServer:
      Server:
        ServerId: s-00000000000000001
        Arn: arn:aws:transfer:us-east-1:123456789012:server/s-00000000000000001
        State: ONLINE
        UserCount: 1
        WorkflowDetails: {OnUpload: [{WorkflowId: w-00000000000000001, ExecutionRole: "arn:aws:iam::123456789012:role/app"}]}
        EndpointType: VPC
        EndpointDetails:
          VpcId: vpc-00000001
          VpcEndpointId: vpce-0000f002
          AddressAllocationIds: [eipalloc-00000001]
          SubnetIds: [subnet-00000001]
          SecurityGroupIds: [sg-00000001]
        Certificate: arn:aws:acm:us-east-1:123456789012:certificate/app
        LoggingRole: "arn:aws:iam::123456789012:role/app"
        StructuredLogDestinations: ["arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*"]
        IdentityProviderDetails: {Function: "arn:aws:lambda:us-east-1:123456789012:function:app-function", DirectoryId: d-9000000001}
    when: s-00000000000000001
  - ListUsers: {Users: [{UserName: partner, Role: "arn:aws:iam::123456789012:role/app", HomeDirectory: /app-bucket/partner}]}
  - ec2.DescribeVpcEndpoints: {VpcEndpoints: [{VpcEndpointId: vpce-0000f002, VpcId: vpc-00000001, VpcEndpointType: Interface}]}
