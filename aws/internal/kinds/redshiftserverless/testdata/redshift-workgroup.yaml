replies:
  - ListWorkgroups:
      Workgroups:
        - WorkgroupName: analysts
          WorkgroupArn: arn:aws:redshift-serverless:us-east-1:123456789012:workgroup/1
          NamespaceName: sales
          BaseCapacity: 8
          SubnetIds: [subnet-00000001]
          SecurityGroupIds: [sg-00000001]
          CustomDomainCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/app
          Endpoint: {VpcEndpoints: [{VpcEndpointId: vpce-0000ed51}]}
