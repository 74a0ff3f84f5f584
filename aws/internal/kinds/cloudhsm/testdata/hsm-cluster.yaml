replies:
  - DescribeClusters:
      Clusters:
        - ClusterId: cluster-empty
          State: ACTIVE
          VpcId: vpc-00000001
          SecurityGroup: sg-00000001
          SubnetMapping: {us-east-1a: subnet-00000001}
