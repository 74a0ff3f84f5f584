moto: true
replies:
  - DescribeFileSystems:
      FileSystems:
        - FileSystemId: fs-0f5000000000000a1
          ResourceARN: arn:aws:fsx:us-east-1:123456789012:file-system/fs-0f5000000000000a1
          FileSystemType: ONTAP
          StorageCapacity: 1024
          VpcId: vpc-00000001
          SubnetIds: [subnet-00000001]
          KmsKeyId: 11111111-1111-1111-1111-111111111111
          OntapConfiguration: {RouteTableIds: [rtb-00000001]}
        - FileSystemId: fs-0f5000000000000a2
          ResourceARN: arn:aws:fsx:us-east-1:123456789012:file-system/fs-0f5000000000000a2
          FileSystemType: LUSTRE
          LustreConfiguration: {DataRepositoryConfiguration: {ImportPath: "s3://app-bucket/training"}}
        - {FileSystemId: fs-0f5000000000000a3, ResourceARN: "arn:aws:fsx:us-east-1:123456789012:file-system/fs-0f5000000000000a3", FileSystemType: OPENZFS}
        - FileSystemId: fs-0f5000000000000a4
          ResourceARN: arn:aws:fsx:us-east-1:123456789012:file-system/fs-0f5000000000000a4
          FileSystemType: WINDOWS
          WindowsConfiguration: {ActiveDirectoryId: d-9000000001}
