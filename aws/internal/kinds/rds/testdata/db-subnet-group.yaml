moto: true
settings:
  fields: {SubnetIds: Subnets}
replies:
  - DescribeDBSubnetGroups:
      DBSubnetGroups:
        - DBSubnetGroupName: app-subnets
          DBSubnetGroupArn: arn:aws:rds:us-east-1:123456789012:subgrp:app-subnets
          VpcId: vpc-00000001
          Subnets: [{SubnetIdentifier: subnet-00000001}]
