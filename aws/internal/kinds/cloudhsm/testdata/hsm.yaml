replies:
  - DescribeClusters:
      Clusters:
        - ClusterId: cluster-keys
          State: ACTIVE
          Hsms: [{HsmId: hsm-one, ClusterId: cluster-keys, SubnetId: subnet-00000001, State: ACTIVE}]
