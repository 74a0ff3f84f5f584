delete:
  TerminateInstances:
    by: [InstanceId]
    why: a cancelled request would leave its instance running
replies:
  - DescribeSpotInstanceRequests:
      SpotInstanceRequests:
        - SpotInstanceRequestId: sir-00000001
          Type: persistent
          State: active
          InstanceId: i-00000013
          LaunchSpecification:
            ImageId: ami-00000001
            SubnetId: subnet-00000001
            KeyName: app
            NetworkInterfaces: [{NetworkInterfaceId: eni-00000001}]
            Placement: {GroupName: app}
            BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001}}]
            IamInstanceProfile: {Name: app}
            SecurityGroups: [{GroupId: sg-00000001}]
  - DescribeInstances: {Reservations: [{Instances: [{InstanceId: i-00000013}]}]}
