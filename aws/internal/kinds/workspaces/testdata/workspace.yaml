moto: true
replies:
  - DescribeWorkspaces:
      Workspaces:
        - WorkspaceId: ws-b2xk7m4pq
          DirectoryId: d-9000000001
          UserName: priya
          State: AVAILABLE
          SubnetId: subnet-00000001
          IpAddress: 10.0.1.77
          VolumeEncryptionKey: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
          WorkspaceProperties: {ComputeTypeName: STANDARD, RunningMode: ALWAYS_ON}
