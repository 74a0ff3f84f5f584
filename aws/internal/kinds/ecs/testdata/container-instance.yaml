moto: true
replies:
  - ListContainerInstances: {ContainerInstanceArns: ["arn:aws:ecs:us-east-1:123456789012:container-instance/app/1"]}
    when: cluster/app
  - DescribeContainerInstances:
      ContainerInstances: [{ContainerInstanceArn: "arn:aws:ecs:us-east-1:123456789012:container-instance/app/1", Ec2InstanceId: i-00000001}]
    when: cluster/app
