moto: true
settings:
  fields:
    ConnectionTrackingSpecification: ConnectionTrackingConfiguration
    EnablePrimaryIpv6: IsPrimaryIpv6
    GroupSet: Groups
    Ipv4PrefixCount: Ipv4Prefixes
    Ipv6AddressCount: Ipv6Addresses
    Ipv6PrefixCount: Ipv6Prefixes
    PublicIpDnsHostnameTypeSpecification: DnsHostnameType
    SecondaryPrivateIpAddressCount: PrivateIpAddresses
replies:
  - DescribeNetworkInterfaces:
      NetworkInterfaces:
        - NetworkInterfaceId: eni-00000001
          <<: &place {VpcId: vpc-00000001, SubnetId: subnet-00000001, Groups: [{GroupId: sg-00000001}]}
          Status: available
          Description: spare
        - NetworkInterfaceId: eni-00000002
          <<: *place
          Attachment: {InstanceId: i-00000001, DeleteOnTermination: true}
          Association: {PublicIp: 192.0.2.2}
        - {NetworkInterfaceId: eni-00000003, <<: *place, Attachment: {InstanceId: i-00000001}}
        - {NetworkInterfaceId: eni-00000004, <<: *place, Status: available, Description: aws-K8S-i-00000001}
        - {NetworkInterfaceId: eni-00000005, <<: *place, RequesterManaged: true, Description: ELB app/app/1}
        - {NetworkInterfaceId: eni-00000006, <<: *place, RequesterManaged: true, Description: ES search, Status: available}
        - {NetworkInterfaceId: eni-00000007, <<: *place, RequesterManaged: true, Description: fargate-ip-10-0-1-7}
        - {NetworkInterfaceId: eni-00000008, <<: *place, RequesterManaged: true, InterfaceType: api_gateway_managed}
        - NetworkInterfaceId: eni-0000000d
          <<: *place
          Status: available
          Description: AWS created network interface for directory d-9000000001
        - NetworkInterfaceId: eni-00000009
          <<: *place
          InterfaceType: branch
          TagSet: [{Key: vpcresources.k8s.aws/trunk-eni-id, Value: eni-00000002}]
  - CreateNetworkInterface: {NetworkInterface: {NetworkInterfaceId: eni-00000001}}
