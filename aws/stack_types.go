package aws

import (
	"slices"
	"strings"
)

// resource names a member as links do. The kind is "" for a type that none
// covers: its physical id proves nothing, since a bucket policy's is the bucket's name.
func (m stackMember) resource() (kind, id string) {
	kind, id = stackKinds[strings.TrimPrefix(m.Type, "AWS::")], m.PhysicalID
	part := strings.Split(id, "|")
	switch {
	case kind == "scalable-target" && len(part) > 1, kind == "fargate-profile" && len(part) > 1:
		id = part[0] + "/" + part[1]
	case kind == "elastic-ip":
		id = part[0]
	case kind == "internet-gateway-attachment" && len(part) == 2 && part[0] == "IGW":
		id = gatewayOf(part[1])
	case kind == "scaling-policy":
		id, _, _ = strings.Cut(part[0], ":createdBy/")
	case kind == "security-group" && !strings.HasPrefix(id, "sg-"):
		id = groupNamed(id)
	}
	return kind, id
}

// mayHoldData is true of any type that is not known to be mere configuration.
func (m stackMember) mayHoldData() bool {
	service, _, _ := strings.Cut(strings.TrimPrefix(m.Type, "AWS::"), "::")
	return !slices.Contains(configurationServices, service) && !slices.ContainsFunc(configurationSuffixes, func(suffix string) bool {
		return strings.HasPrefix(m.Type, "AWS::") && strings.HasSuffix(m.Type, suffix)
	})
}

var (
	configurationServices = words(`ApiGateway ApiGatewayV2 ApplicationAutoScaling AutoScaling CDK CloudFront CloudWatch CodeBuild CodeDeploy CodePipeline
		EC2 ECS EKS ElasticLoadBalancingV2 IAM Lambda Route53 Route53Resolver Scheduler ServiceDiscovery SNS StepFunctions WAFv2`)
	configurationSuffixes = words("Policy Attachment Association Alias Filter Rule Schedule SubnetGroup ParameterGroup TargetGroup WaitCondition WaitConditionHandle")
)

// stackKinds maps CloudFormation's types, without "AWS::", to kinds.
var stackKinds = func() map[string]string {
	kinds := map[string]string{}
	for _, pair := range words(`
		EC2::VPC=vpc EC2::Subnet=subnet EC2::RouteTable=route-table EC2::SubnetRouteTableAssociation=route-table-association
		EC2::InternetGateway=internet-gateway EC2::VPCGatewayAttachment=internet-gateway-attachment EC2::NatGateway=nat-gateway
		EC2::EIP=elastic-ip EC2::EIPAssociation=elastic-ip-association EC2::NetworkInterface=network-interface
		EC2::SecurityGroup=security-group EC2::SecurityGroupIngress=security-group-rule EC2::SecurityGroupEgress=security-group-rule
		EC2::NetworkAcl=network-acl EC2::SubnetNetworkAclAssociation=network-acl-association EC2::DHCPOptions=dhcp-options
		EC2::Instance=instance EC2::Volume=volume EC2::KeyPair=key-pair EC2::LaunchTemplate=launch-template EC2::PlacementGroup=placement-group
		EC2::EgressOnlyInternetGateway=egress-only-gateway EC2::VPCEndpoint=vpc-endpoint EC2::VPCEndpointService=endpoint-service
		EC2::VPCPeeringConnection=vpc-peering EC2::TransitGateway=transit-gateway EC2::TransitGatewayRouteTable=transit-gateway-route-table
		EC2::TransitGatewayAttachment=transit-gateway-attachment EC2::TransitGatewayVpcAttachment=transit-gateway-attachment
		EC2::TransitGatewayPeeringAttachment=transit-gateway-attachment EC2::TransitGatewayConnect=transit-gateway-attachment
		EC2::VPNGateway=vpn-gateway EC2::VPNConnection=vpn-connection EC2::CustomerGateway=customer-gateway EC2::FlowLog=flow-log
		EC2::PrefixList=prefix-list ElasticLoadBalancing::LoadBalancer=classic-load-balancer ElasticLoadBalancingV2::LoadBalancer=load-balancer
		ElasticLoadBalancingV2::Listener=listener ElasticLoadBalancingV2::ListenerRule=listener-rule ElasticLoadBalancingV2::TargetGroup=target-group
		CertificateManager::Certificate=certificate ECS::Cluster=ecs-cluster ECS::Service=ecs-service ECS::TaskDefinition=task-definition
		ECS::CapacityProvider=capacity-provider ApplicationAutoScaling::ScalableTarget=scalable-target
		ApplicationAutoScaling::ScalingPolicy=scaling-policy AutoScaling::AutoScalingGroup=auto-scaling-group
		AutoScaling::LaunchConfiguration=launch-configuration EKS::Cluster=eks-cluster EKS::Nodegroup=eks-node-group EKS::FargateProfile=fargate-profile
		IAM::Role=iam-role IAM::InstanceProfile=instance-profile IAM::ManagedPolicy=iam-policy IAM::User=iam-user IAM::Group=iam-group
		IAM::OIDCProvider=oidc-provider Logs::LogGroup=log-group Route53::HostedZone=hosted-zone S3::Bucket=s3-bucket
		Route53Resolver::ResolverEndpoint=resolver-endpoint Route53Resolver::ResolverRule=resolver-rule
		ApiGateway::VpcLink=api-vpc-link ApiGatewayV2::VpcLink=http-api-vpc-link ApiGateway::DomainName=api-domain ApiGatewayV2::DomainName=api-domain
		ServiceDiscovery::PrivateDnsNamespace=cloud-map-namespace ServiceDiscovery::PublicDnsNamespace=cloud-map-namespace
		ServiceDiscovery::HttpNamespace=cloud-map-namespace ServiceDiscovery::Service=cloud-map-service
		Lambda::Function=lambda-function Lambda::EventSourceMapping=event-source-mapping
		RDS::DBInstance=db-instance RDS::DBCluster=db-cluster RDS::DBProxy=db-proxy RDS::DBSubnetGroup=db-subnet-group
		RDS::DBParameterGroup=db-parameter-group RDS::DBClusterParameterGroup=db-cluster-parameter-group RDS::OptionGroup=db-option-group
		DocDB::DBInstance=db-instance DocDB::DBCluster=db-cluster DocDB::DBSubnetGroup=db-subnet-group
		DocDB::DBClusterParameterGroup=db-cluster-parameter-group Neptune::DBInstance=db-instance Neptune::DBCluster=db-cluster
		Neptune::DBSubnetGroup=db-subnet-group Neptune::DBParameterGroup=db-parameter-group Neptune::DBClusterParameterGroup=db-cluster-parameter-group
		ElastiCache::CacheCluster=cache-cluster ElastiCache::ReplicationGroup=cache-replication-group
		ElastiCache::SubnetGroup=cache-subnet-group ElastiCache::ParameterGroup=cache-parameter-group
		EFS::FileSystem=efs-file-system EFS::MountTarget=efs-mount-target EFS::AccessPoint=efs-access-point
		OpenSearchService::Domain=opensearch-domain Elasticsearch::Domain=opensearch-domain Redshift::Cluster=redshift-cluster
		Redshift::ClusterSubnetGroup=redshift-subnet-group MSK::Cluster=msk-cluster MSK::ServerlessCluster=msk-cluster
		DynamoDB::Table=dynamodb-table DynamoDB::GlobalTable=dynamodb-table ECR::Repository=ecr-repository SQS::Queue=sqs-queue SNS::Topic=sns-topic
		SecretsManager::Secret=secret KMS::Key=kms-key KMS::ReplicaKey=kms-key CloudWatch::Alarm=alarm CloudWatch::CompositeAlarm=alarm
		CloudFormation::Stack=stack`) {
		cloudFormationType, kind, _ := strings.Cut(pair, "=")
		kinds[cloudFormationType] = kind
	}
	return kinds
}()
