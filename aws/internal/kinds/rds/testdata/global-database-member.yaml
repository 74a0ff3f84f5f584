delete:
  RemoveFromGlobalCluster:
    by: [GlobalClusterIdentifier, DBClusterArn]
    why: the call takes the cluster by its ARN, which may be in another region
replies:
  - DescribeDBClusters:
      DBClusters:
        - DBClusterIdentifier: world-primary
          DBClusterArn: arn:aws:rds:us-east-1:123456789012:cluster:world-primary
          GlobalClusterIdentifier: world
          DBClusterMembers: [{DBInstanceIdentifier: world-writer}]
        - DBClusterIdentifier: world-secondary
          DBClusterArn: arn:aws:rds:us-east-1:123456789012:cluster:world-secondary
          GlobalClusterIdentifier: world
