moto: true
replies:
  - ListClusters: {Clusters: [app, spare]}
  - DescribeCluster:
      Cluster:
        Name: app
        Arn: arn:aws:eks:us-east-1:123456789012:cluster/app
        Status: ACTIVE
        RoleArn: arn:aws:iam::123456789012:role/app
        Identity: {Oidc: {Issuer: "https://oidc.example.com"}}
        EncryptionConfig: [{Provider: {KeyArn: 11111111-1111-1111-1111-111111111111}}]
        Logging: {ClusterLogging: [{Enabled: true}]}
        ResourcesVpcConfig: {VpcId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001], ClusterSecurityGroupId: sg-0000e451}
  - DescribeCluster:
      Cluster: {Name: spare, Arn: "arn:aws:eks:us-east-1:123456789012:cluster/spare", Status: ACTIVE, RoleArn: "arn:aws:iam::123456789012:role/app"}
  - {ListAddons: {Addons: [vpc-cni]}, when: app}
  - DescribeAddon: {Addon: {ServiceAccountRoleArn: "arn:aws:iam::123456789012:role/app"}}
  - {ListPodIdentityAssociations: {Associations: [{AssociationId: a-1}]}, when: app}
  - DescribePodIdentityAssociation: {Association: {RoleArn: "arn:aws:iam::123456789012:role/app"}}
  - ec2.DescribeSecurityGroups: {SecurityGroups: [{GroupId: sg-0000e451, GroupName: eks-cluster-sg-app, VpcId: vpc-00000001}]}
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /aws/eks/app/cluster}]}
