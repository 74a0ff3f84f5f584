moto: true
replies:
  - GetVpcLinks:
      Items: [{VpcLinkId: link02, Name: shop, VpcLinkStatus: AVAILABLE, SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}]
