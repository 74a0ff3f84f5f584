moto: true
delete:
  DeregisterWorkspaceDirectory: {by: [DirectoryId], also: [DirectoryId], why: a registration has only its directory's id}
replies:
  - DescribeWorkspaceDirectories:
      Directories:
        - DirectoryId: d-9000000001
          DirectoryName: corp.example.com
          State: REGISTERED
          SubnetIds: [subnet-00000001]
          IamRoleId: arn:aws:iam::123456789012:role/app
          WorkspaceSecurityGroupId: sg-0000d002
          WorkspaceCreationProperties: {CustomSecurityGroupId: sg-00000001}
  - ec2.DescribeSecurityGroups:
      SecurityGroups: [{GroupId: sg-0000d002, GroupName: d-9000000001_workspacesMembers, VpcId: vpc-00000001}]
