moto: true
replies:
  - DescribeReplicationInstances:
      ReplicationInstances:
        - ReplicationInstanceArn: arn:aws:dms:us-east-1:123456789012:rep:MOVER
          ReplicationInstanceIdentifier: mover
          ReplicationInstanceClass: dms.t3.medium
          AvailabilityZone: us-east-1a
          VpcSecurityGroups: [{VpcSecurityGroupId: sg-00000001}]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          ReplicationSubnetGroup:
            ReplicationSubnetGroupIdentifier: mover-subnets
            VpcId: vpc-00000001
            Subnets: [{SubnetIdentifier: subnet-00000001, SubnetAvailabilityZone: {Name: us-east-1a}}]
