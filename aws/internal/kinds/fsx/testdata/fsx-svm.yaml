replies:
  - DescribeStorageVirtualMachines:
      StorageVirtualMachines:
        - StorageVirtualMachineId: svm-00000001
          ResourceARN: arn:aws:fsx:us-east-1:123456789012:storage-virtual-machine/fs-0f5000000000000a1/svm-00000001
          Name: shares
          FileSystemId: fs-0f5000000000000a1
