moto: true
settings:
  fields:
    CreditSpecification: CpuCredits
    ElasticGpuSpecifications: ElasticGpuAssociations
    ElasticInferenceAccelerators: ElasticInferenceAcceleratorAssociations
    Ipv6AddressCount: Ipv6Addresses
    LicenseSpecifications: Licenses
    PlacementGroupName: GroupName
    PropagateTagsToVolumeOnCreation: Parts
    SecurityGroupIds: SecurityGroups
    Volumes: BlockDeviceMappings
  waived:
    AdditionalInfo: AWS reserves it
    LaunchTemplate: it only supplies the other settings, at a launch
    SsmAssociations: they are resources of Systems Manager, which a termination does not delete
replies:
  - DescribeInstances:
      Reservations:
        - Instances:
            - InstanceId: i-00000001
              InstanceType: m5.large
              <<: &running {VpcId: vpc-00000001, SubnetId: subnet-00000001, State: {Name: running}}
              SecurityGroups: [{GroupId: sg-00000001}]
              ImageId: ami-00000001
              KeyName: app
              Placement: {GroupName: app}
              IamInstanceProfile: {Arn: "arn:aws:iam::123456789012:instance-profile/app"}
            - {InstanceId: i-00000002, <<: *running, Tags: [{Key: "aws:autoscaling:groupName", Value: app}]}
            - InstanceId: i-00000003
              <<: *running
              Operator: {Managed: true, Principal: eks.amazonaws.com}
              Tags: [{Key: "eks:eks-cluster-name", Value: app}]
            - InstanceId: i-00000004
              <<: *running
              Tags: [{Key: AWSRDSCustom, Value: custom-oracle}, {Key: Name, Value: db-APPAPPAPPAPP}]
  - DescribeImages: {Images: [{ImageId: ami-00000009, State: available, Tags: [{Key: "unsnarl:final-snapshot", Value: final}]}]}
    when: unsnarl:final-snapshot
  - RunInstances: {Instances: [{InstanceId: i-00000001}]}
