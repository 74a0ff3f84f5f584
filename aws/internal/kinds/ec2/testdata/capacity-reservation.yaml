replies:
  - DescribeCapacityReservations:
      CapacityReservations:
        - CapacityReservationId: cr-00000001
          OwnerId: "123456789012"
          State: active
          InstanceType: m5.large
          InstancePlatform: Linux/UNIX
          Tenancy: default
          TotalInstanceCount: 3
          AvailableInstanceCount: 2
          PlacementGroupArn: arn:aws:ec2:us-east-1:123456789012:placement-group/app
        - {CapacityReservationId: cr-00000002, State: cancelled, InstanceType: m5.large}
  - DescribeInstances:
      Reservations:
        - Instances: [{InstanceId: i-0000c003, InstanceType: m5.large, State: {Name: running}, CapacityReservationId: cr-00000001}]
