moto: true
settings:
  fields: {SecurityGroupIds: Groups}
replies:
  - DescribeVpcEndpoints:
      VpcEndpoints:
        - VpcEndpointId: vpce-00000001
          VpcEndpointType: Interface
          ServiceName: com.amazonaws.us-east-1.sqs
          VpcId: vpc-00000001
          SubnetIds: [subnet-00000001]
          Groups: [{GroupId: sg-00000001}]
          PrivateDnsEnabled: true
          PolicyDocument: '{"Statement": {"Effect": "Allow", "Action": "sqs:*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/app"}}}'
        - VpcEndpointId: vpce-00000002
          VpcEndpointType: Gateway
          ServiceName: com.amazonaws.us-east-1.s3
          VpcId: vpc-00000001
          RouteTableIds: [rtb-00000001]
        - VpcEndpointId: vpce-0000cace
          VpcId: vpc-00000001
          SubnetIds: [subnet-00000001]
          Groups: [{GroupId: sg-00000001}]
          RequesterManaged: true
          Tags: [{Key: AmazonElastiCacheManaged, Value: "true"}]
        - {VpcEndpointId: vpce-0000ed51, VpcId: vpc-00000001, RequesterManaged: true, Tags: [{Key: Redshift, Value: ""}]}
  - CreateVpcEndpoint: {VpcEndpoint: {VpcEndpointId: vpce-00000001}}
