moto: true
replies:
  - ListNodegroups: {Nodegroups: [workers]}
  - DescribeNodegroup:
      Nodegroup:
        ClusterName: app
        NodegroupName: workers
        NodegroupArn: arn:aws:eks:us-east-1:123456789012:nodegroup/app/workers/1
        NodeRole: arn:aws:iam::123456789012:role/app
        Subnets: [subnet-00000001]
        ScalingConfig: {MinSize: 1, DesiredSize: 2, MaxSize: 3}
        LaunchTemplate: {Id: lt-00000001}
        RemoteAccess: {Ec2SshKey: app}
        Resources: {AutoScalingGroups: [{Name: eks-workers}], RemoteAccessSecurityGroup: sg-0000e452}
  - ec2.DescribeSecurityGroups: {SecurityGroups: [{GroupId: sg-0000e452, GroupName: eks-remote-access, VpcId: vpc-00000001}]}
  - autoscaling.DescribeAutoScalingGroups: {AutoScalingGroups: [{AutoScalingGroupName: eks-workers}]}
