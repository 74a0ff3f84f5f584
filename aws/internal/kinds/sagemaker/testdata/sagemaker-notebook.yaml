replies:
  - ListNotebookInstances: {NotebookInstances: [{NotebookInstanceName: lab}]}
  - DescribeNotebookInstance:
      NotebookInstanceName: lab
      NotebookInstanceArn: arn:aws:sagemaker:us-east-1:123456789012:notebook-instance/lab
      NotebookInstanceStatus: InService
      InstanceType: ml.m5.large
      VolumeSizeInGB: 5
      SubnetId: subnet-00000001
      SecurityGroups: [sg-00000001]
      RoleArn: "arn:aws:iam::123456789012:role/app"
      KmsKeyId: 11111111-1111-1111-1111-111111111111
    when: lab
  - DescribeNotebookInstance: {NotebookInstanceName: lab, NotebookInstanceStatus: Stopped}
    when: lab
    after: StopNotebookInstance
