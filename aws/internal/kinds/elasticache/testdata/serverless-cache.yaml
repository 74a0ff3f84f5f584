settings:
  waived:
    FinalSnapshotName: it steers one call, and is not kept
    SnapshotArnsToRestore: it says what the data was first made from
replies:
  - DescribeServerlessCaches:
      ServerlessCaches:
        - ServerlessCacheName: carts
          ARN: arn:aws:elasticache:us-east-1:123456789012:serverlesscache:carts
          Status: available
          Engine: valkey
          SubnetIds: [subnet-00000001]
          SecurityGroupIds: [sg-00000001]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
