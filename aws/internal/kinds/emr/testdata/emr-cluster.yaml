replies:
  - ListClusters: {Clusters: [{Id: j-1}]}
  - DescribeCluster:
      Cluster:
        Id: j-1
        ClusterArn: arn:aws:elasticmapreduce:us-east-1:123456789012:cluster/j-1
        Status: {State: WAITING}
        ServiceRole: app
        LogUri: s3n://app-bucket/logs/
        Ec2InstanceAttributes: {Ec2SubnetId: subnet-00000001, EmrManagedMasterSecurityGroup: sg-00000001, IamInstanceProfile: app, Ec2KeyName: app}
        MonitoringConfiguration:
          CloudWatchLogConfiguration: {LogGroupName: /app/log, EncryptionKeyArn: 11111111-1111-1111-1111-111111111111}
    when: j-1
  - ListInstances: {Instances: [{Ec2InstanceId: i-0000e001}]}
  - ec2.DescribeInstances: {Reservations: [{Instances: [{InstanceId: i-0000e001, InstanceType: m5.xlarge, State: {Name: running}}]}]}
  - ListInstanceGroups: {InstanceGroups: [{InstanceGroupType: TASK, CustomAmiId: ami-00000001}]}
  - ListBootstrapActions: {BootstrapActions: [{ScriptPath: "s3://app-bucket/setup.sh"}]}
