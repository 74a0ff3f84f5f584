moto: true
settings:
  fields: {IpAddressType: Ipv6Address}
replies:
  - DescribeMountTargets:
      MountTargets: [{MountTargetId: fsmt-00000001, FileSystemId: fs-00000001, SubnetId: subnet-00000001, VpcId: vpc-00000001}]
  - DescribeMountTargetSecurityGroups: {SecurityGroups: [sg-00000001]}
