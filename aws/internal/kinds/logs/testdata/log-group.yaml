moto: true
settings:
  waived:
    DescribeResourcePolicies: a resource policy of its own is named as lost
    ListTagsLogGroup: its tags are read by another call
replies:
  - DescribeLogGroups:
      LogGroups:
        - LogGroupName: /app/log
          Arn: arn:aws:logs:us-east-1:123456789012:log-group:/app/log:*
          KmsKeyId: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
          StoredBytes: 2048
  - DescribeSubscriptionFilters:
      SubscriptionFilters:
        - FilterName: ship
          LogGroupName: /app/log
          DestinationArn: arn:aws:lambda:us-east-1:123456789012:function:app-function
          RoleArn: arn:aws:iam::123456789012:role/app
    when: /app/log
