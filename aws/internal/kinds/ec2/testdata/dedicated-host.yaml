moto: true
replies:
  - DescribeHosts:
      Hosts:
        - HostId: h-00000001
          State: available
          OwnerId: "123456789012"
          AvailabilityZone: us-east-1a
          HostProperties: {InstanceFamily: m5}
          Instances: [{InstanceId: i-0000c001, InstanceType: m5.large, OwnerId: "123456789012"}]
        - {HostId: h-00000002, State: available, HostProperties: {InstanceType: c5.large}}
        - {HostId: h-00000003, State: released, HostProperties: {InstanceFamily: m5}}
  - DescribeInstances:
      Reservations:
        - Instances:
            - {InstanceId: i-0000c001, InstanceType: m5.large, State: {Name: running}, Placement: {Tenancy: host, HostId: h-00000001}}
            - {InstanceId: i-0000c002, InstanceType: m5.large, State: {Name: stopped}, Placement: {Tenancy: host, HostId: h-00000001}}
