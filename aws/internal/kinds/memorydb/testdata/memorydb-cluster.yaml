settings:
  fields: {ClusterName: Name, NumReplicasPerShard: NumberOfNodes, NumShards: NumberOfShards, SecurityGroupIds: SecurityGroups}
  waived:
    FinalSnapshotName: it steers one call, and is not kept
    SnapshotArns: it says what the data was first made from
    SnapshotName: it says what the data was first made from
    ListAllowedNodeTypeUpdates: it lists what could be set
replies:
  - DescribeClusters:
      Clusters:
        - Name: ledger
          ARN: arn:aws:memorydb:us-east-1:123456789012:cluster/ledger
          Status: available
          ACLName: open-access
          NodeType: db.r6g.large
          NumberOfShards: 1
          Shards: [{Nodes: [{AvailabilityZone: us-east-1a}]}]
          SubnetGroupName: ledger-subnets
          SecurityGroups: [{SecurityGroupId: sg-00000001}]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          SnsTopicArn: arn:aws:sns:us-east-1:123456789012:app-topic
