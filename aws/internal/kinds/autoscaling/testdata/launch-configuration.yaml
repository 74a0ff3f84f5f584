moto: true
settings:
  waived: {InstanceId: it only names an instance to copy the settings from}
replies:
  - DescribeLaunchConfigurations:
      LaunchConfigurations:
        - LaunchConfigurationName: app-launch
          InstanceType: m5.large
          ImageId: ami-00000001
          KeyName: app
          IamInstanceProfile: app
          SecurityGroups: [sg-00000001]
          BlockDeviceMappings: [{DeviceName: /dev/xvdb, Ebs: {SnapshotId: snap-00000001}}]
