replies:
  - DescribeSpotFleetRequests:
      SpotFleetRequestConfigs:
        - SpotFleetRequestId: sfr-00000001
          SpotFleetRequestConfig:
            TargetCapacity: 1
            IamFleetRole: "arn:aws:iam::123456789012:role/app"
            LaunchTemplateConfigs: [{LaunchTemplateSpecification: {LaunchTemplateName: app}}]
            LaunchSpecifications:
              - ImageId: ami-00000001
                SubnetId: subnet-00000001
                KeyName: app
                NetworkInterfaces: [{NetworkInterfaceId: eni-00000001}]
                Placement: {GroupName: app}
                BlockDeviceMappings: [{Ebs: {SnapshotId: snap-00000001}}]
                IamInstanceProfile: {Name: app}
                SecurityGroups: [{GroupId: sg-00000001}]
            LoadBalancersConfig:
              ClassicLoadBalancersConfig: {ClassicLoadBalancers: [{Name: app}]}
              TargetGroupsConfig: {TargetGroups: [{Arn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/app/1"}]}
  - DescribeSpotFleetInstances: {ActiveInstances: [{InstanceId: i-00000012}]}
  - DescribeInstances: {Reservations: [{Instances: [{InstanceId: i-00000012}]}]}
