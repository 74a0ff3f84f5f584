replies:
  - DescribeFleets:
      Fleets:
        - FleetId: fleet-00000001
          Type: maintain
          TargetCapacitySpecification: {TotalTargetCapacity: 1}
          LaunchTemplateConfigs:
            - LaunchTemplateSpecification: {LaunchTemplateId: lt-00000001}
              Overrides:
                - SubnetId: subnet-00000001
                  ImageId: ami-00000001
                  Placement: {GroupName: app}
                  BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001, KmsKeyId: 11111111-1111-1111-1111-111111111111}}]
  - DescribeFleetInstances: {ActiveInstances: [{InstanceId: i-00000011}]}
  - DescribeInstances: {Reservations: [{Instances: [{InstanceId: i-00000011}]}]}
