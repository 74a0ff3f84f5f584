moto: true
replies:
  - DescribeDirectories:
      DirectoryDescriptions:
        - DirectoryId: d-9000000001
          Name: corp.example.com
          Type: MicrosoftAD
          Edition: Standard
          Stage: Active
          VpcSettings: {VpcId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupId: sg-0000d001}
  - ec2.DescribeSecurityGroups:
      SecurityGroups: [{GroupId: sg-0000d001, GroupName: d-9000000001_controllers, VpcId: vpc-00000001}]
