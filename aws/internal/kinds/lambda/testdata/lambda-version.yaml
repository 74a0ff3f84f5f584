replies:
  - ListFunctions:
      Functions:
        - &function {FunctionName: moved, FunctionArn: "arn:aws:lambda:us-east-1:123456789012:function:moved", Version: $LATEST}
        - FunctionName: moved
          FunctionArn: arn:aws:lambda:us-east-1:123456789012:function:moved:1
          Version: "1"
          Role: arn:aws:iam::123456789012:role/app
          VpcConfig: {VpcId: vpc-00000001, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
  - GetFunction: {Configuration: *function}
    when: [moved, '"Qualifier":null']
  - GetFunction: {Configuration: {FunctionName: moved, Version: "1"}}
    only: [moved, '"Qualifier":"1"']
  - ListAliases: {Aliases: [{Name: live, FunctionVersion: "1"}]}
    when: moved
