moto: true
replies:
  - DescribeReplicationSubnetGroups:
      ReplicationSubnetGroups:
        - {ReplicationSubnetGroupIdentifier: mover-subnets, VpcId: vpc-00000001, Subnets: [{SubnetIdentifier: subnet-00000001}]}
