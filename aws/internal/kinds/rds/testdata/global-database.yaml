replies:
  - DescribeGlobalClusters:
      GlobalClusters:
        - GlobalClusterIdentifier: world
          GlobalClusterArn: arn:aws:rds::123456789012:global-cluster:world
          GlobalClusterMembers:
            - {DBClusterArn: "arn:aws:rds:us-east-1:123456789012:cluster:world-primary", IsWriter: true, Readers: ["arn:aws:rds:us-east-1:123456789012:cluster:world-secondary"]}
            - {DBClusterArn: "arn:aws:rds:us-east-1:123456789012:cluster:world-secondary"}
