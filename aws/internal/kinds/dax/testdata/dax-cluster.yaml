moto: true
replies:
  - DescribeClusters:
      Clusters:
        - ClusterName: hot-items
          ClusterArn: arn:aws:dax:us-east-1:123456789012:cache/hot-items
          Status: available
          NodeType: dax.r5.large
          TotalNodes: 1
          Nodes: [{NodeId: hot-items-a, AvailabilityZone: us-east-1a}]
          ClusterDiscoveryEndpoint: {Address: hot-items.a1b2c3.dax-clusters.us-east-1.amazonaws.com, Port: 8111}
          SubnetGroup: hot-subnets
          SecurityGroups: [{SecurityGroupIdentifier: sg-00000001}]
          IamRoleArn: arn:aws:iam::123456789012:role/app
          NotificationConfiguration: {TopicArn: "arn:aws:sns:us-east-1:123456789012:app-topic"}
