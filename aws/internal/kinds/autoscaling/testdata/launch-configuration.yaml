moto: true
replies:
  - DescribeLaunchConfigurations:
      LaunchConfigurations:
        - LaunchConfigurationName: app
          InstanceType: m5.large
          ImageId: ami-00000001
          KeyName: app
          IamInstanceProfile: app
          SecurityGroups: [sg-00000001]
          BlockDeviceMappings: [{DeviceName: /dev/xvdb, Ebs: {SnapshotId: snap-00000001}}]
