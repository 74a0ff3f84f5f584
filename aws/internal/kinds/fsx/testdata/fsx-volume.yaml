replies:
  - DescribeVolumes:
      Volumes:
        - VolumeId: fsvol-00000001
          ResourceARN: arn:aws:fsx:us-east-1:123456789012:volume/fs-0f5000000000000a1/fsvol-00000001
          Name: home
          VolumeType: ONTAP
          OntapConfiguration: {StorageVirtualMachineId: svm-00000001, OntapVolumeType: RW}
        - VolumeId: fsvol-00000002
          Name: shares_root
          VolumeType: ONTAP
          OntapConfiguration: {StorageVirtualMachineId: svm-00000001, StorageVirtualMachineRoot: true}
        - {VolumeId: fsvol-00000003, Name: fsx, VolumeType: OPENZFS, FileSystemId: fs-0f5000000000000a3}
