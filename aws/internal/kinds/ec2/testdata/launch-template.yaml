moto: true
listsWithout: {DescribeLaunchTemplateVersions: each template is then shown as unread}
replies:
  - DescribeLaunchTemplates:
      LaunchTemplates:
        - {LaunchTemplateId: lt-00000001, LaunchTemplateName: app, DefaultVersionNumber: 3}
        - LaunchTemplateId: lt-00000002
          LaunchTemplateName: eks-workers
          Tags: [{Key: "eks:cluster-name", Value: app}, {Key: "eks:nodegroup-name", Value: workers}]
  - DescribeLaunchTemplateVersions:
      LaunchTemplateVersions:
        - VersionNumber: 1
          LaunchTemplateData:
            ImageId: ami-00000001
            KeyName: app
            IamInstanceProfile: {Name: app}
            Placement: {GroupName: app, HostId: h-00000001}
            CapacityReservationSpecification: {CapacityReservationTarget: {CapacityReservationId: cr-00000001}}
            SecurityGroupIds: [sg-00000001]
            NetworkInterfaces: [{SubnetId: subnet-00000001, Groups: [sg-00000001]}, {NetworkInterfaceId: eni-00000001}]
            BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001, KmsKeyId: 11111111-1111-1111-1111-111111111111}}]
        - {VersionNumber: 3, LaunchTemplateData: {ImageId: "resolve:ssm:/app/image"}}
    when: lt-00000001
  - CreateLaunchTemplate: {LaunchTemplate: {LaunchTemplateId: lt-00000001}}
