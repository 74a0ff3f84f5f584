package clue

import (
	"cmp"
	"slices"
	"strings"
)

// attributes are the only parts of a resource that are decoded. None is a secret.
type attributes struct {
	ID          scalar  `json:"id"`
	ARN         scalar  `json:"arn"`
	Region      scalar  `json:"region"`
	Name        scalar  `json:"name"`
	Identifier  scalar  `json:"identifier"`
	TargetGroup scalar  `json:"target_group_arn"`
	Target      scalar  `json:"target_id"`
	Port        scalar  `json:"port"`
	Policy      scalar  `json:"policy_arn"`
	Role        scalar  `json:"role"`
	User        scalar  `json:"user"`
	Group       scalar  `json:"group"`
	Roles       scalars `json:"roles"`
	Users       scalars `json:"users"`
	Groups      scalars `json:"groups"`
	Zone        scalar  `json:"zone_id"`
	FQDN        scalar  `json:"fqdn"`
	Type        scalar  `json:"type"`
	SetID       scalar  `json:"set_identifier"`
	Rule        scalar  `json:"security_group_rule_id"`
	Gateway     scalar  `json:"internet_gateway_id"`
	VPNGateway  scalar  `json:"vpn_gateway_id"`
	VPC         scalar  `json:"vpc_id"`
	Resource    scalar  `json:"resource_id"`
	Dimension   scalar  `json:"scalable_dimension"`
	Spot        scalar  `json:"spot_instance_id"`
}

func (a *attributes) region(m Managed) string {
	if parsed, ok := parseARN(m.ARN); ok && isRegion(parsed.region) {
		return parsed.region
	}
	if isRegion(string(a.Region)) {
		return string(a.Region)
	}
	return ""
}

// owned lists what one instance of a Terraform type owns. The types are an
// allow list, because a setting such as aws_s3_bucket_policy or aws_default_vpc
// carries the id of a resource that destroying the state would leave alone.
func owned(tfType string, a *attributes) []Managed {
	tfType = strings.Replace(strings.TrimPrefix(tfType, "aws_"), "alb", "lb", 1)
	var list []Managed
	ownARN := string(a.ARN)
	if strings.HasPrefix(string(a.ID), "arn:") && typeKinds[tfType] != "" {
		ownARN = cmp.Or(ownARN, string(a.ID))
	}
	add := func(kind, separator string, parts ...scalar) {
		if slices.Contains(parts, "") {
			return
		}
		id := string(parts[0])
		for _, part := range parts[1:] {
			id += separator + string(part)
		}
		list = append(list, Managed{Kind: kind, ID: id, ARN: strings.TrimSuffix(ownARN, ":*")})
	}
	switch tfType {
	case "lb_target_group_attachment":
		add("target-registration", ",", a.TargetGroup, a.Target, cmp.Or(a.Port, "0"))
	case "iam_role_policy_attachment", "iam_user_policy_attachment", "iam_group_policy_attachment", "iam_policy_attachment":
		for _, role := range append(a.Roles, a.Role) {
			add("role-policy-attachment", "/", role, a.Policy)
		}
		for _, user := range append(a.Users, a.User) {
			add("user-policy-attachment", "/", user, a.Policy)
		}
		for _, group := range append(a.Groups, a.Group) {
			add("group-policy-attachment", "/", group, a.Policy)
		}
	case "iam_group_membership":
		for _, user := range a.Users {
			add("group-membership", "/", a.Group, user)
		}
	case "iam_user_group_membership":
		for _, group := range a.Groups {
			add("group-membership", "/", group, a.User)
		}
	case "route53_record":
		// The name attribute may be relative to the zone.
		name := strings.ToLower(strings.TrimSuffix(string(cmp.Or(a.FQDN, a.Name)), "."))
		zone := strings.TrimPrefix(string(a.Zone), "/hostedzone/")
		parts := []scalar{scalar(zone), scalar(strings.ReplaceAll(name, `\052`, "*")), a.Type}
		if a.SetID != "" {
			parts = append(parts, a.SetID)
		}
		add("dns-record", "/", parts...)
	case "security_group_rule":
		add("security-group-rule", "", a.Rule)
	case "internet_gateway_attachment":
		add("internet-gateway-attachment", ":", a.Gateway, a.VPC)
	case "vpn_gateway_attachment":
		add("vpn-gateway-attachment", ":", a.VPNGateway, a.VPC)
	case "appautoscaling_target":
		add("scalable-target", "/", a.Resource, a.Dimension)
	case "appautoscaling_policy":
		add("scaling-policy", "", a.ARN)
	case "ecs_task_definition":
		add("task-definition", "", a.ARN) // the id is the family, without the revision
	case "spot_instance_request":
		ownARN = ""
		add("instance", "", a.Spot)
	case "db_instance":
		add("db-instance", "", cmp.Or(a.Identifier, a.ID)) // since provider 5 the id is db-XXXX
	case "eks_node_group", "eks_fargate_profile":
		add(typeKinds[tfType], "", scalar(strings.Replace(string(a.ID), ":", "/", 1)))
	case "cloudformation_stack":
		add("stack", "", cmp.Or(a.Name, a.ID))
	case "iam_service_linked_role":
		add("iam-role", "", a.Name)
	case "opensearch_domain", "elasticsearch_domain":
		add("opensearch-domain", "", a.ID[strings.LastIndexByte(string(a.ID), '/')+1:])
	default:
		if kind := typeKinds[tfType]; kind != "" {
			add(kind, "", a.ID)
		} else if _, ok := parseARN(ownARN); ok && KindOf(ownARN) == "" && !isSetting(tfType) {
			add("", "", a.ARN)
		}
	}
	return list
}

// isSetting spots the types whose arn attribute is that of the resource they configure or adopt.
func isSetting(tfType string) bool {
	last := tfType[strings.LastIndexByte(tfType, '_')+1:]
	return strings.HasPrefix(tfType, "default_") ||
		slices.Contains([]string{"accepter", "validation", "verification", "tag", "exclusive"}, last)
}

// typeKinds has the types, without "aws_", that own the resource that their id names.
var typeKinds = pairs(`
	vpc=vpc subnet=subnet route_table=route-table route_table_association=route-table-association
	internet_gateway=internet-gateway nat_gateway=nat-gateway eip=elastic-ip eip_association=elastic-ip-association
	network_interface=network-interface security_group=security-group
	vpc_security_group_ingress_rule=security-group-rule vpc_security_group_egress_rule=security-group-rule
	network_acl=network-acl network_acl_association=network-acl-association vpc_dhcp_options=dhcp-options
	instance=instance ebs_volume=volume key_pair=key-pair launch_template=launch-template
	elb=classic-load-balancer lb=load-balancer lb_listener=listener lb_listener_rule=listener-rule
	lb_target_group=target-group acm_certificate=certificate ecs_cluster=ecs-cluster ecs_service=ecs-service
	ecs_capacity_provider=capacity-provider cloudwatch_log_group=log-group
	iam_role=iam-role iam_instance_profile=instance-profile iam_policy=iam-policy iam_user=iam-user
	iam_group=iam-group iam_openid_connect_provider=oidc-provider route53_zone=hosted-zone s3_bucket=s3-bucket
	egress_only_internet_gateway=egress-only-gateway vpc_endpoint=vpc-endpoint vpc_endpoint_service=endpoint-service
	vpc_peering_connection=vpc-peering ec2_transit_gateway=transit-gateway
	ec2_transit_gateway_vpc_attachment=transit-gateway-attachment
	ec2_transit_gateway_peering_attachment=transit-gateway-attachment
	ec2_transit_gateway_connect=transit-gateway-attachment ec2_transit_gateway_route_table=transit-gateway-route-table
	vpn_gateway=vpn-gateway vpn_connection=vpn-connection customer_gateway=customer-gateway flow_log=flow-log
	ec2_managed_prefix_list=prefix-list route53_resolver_endpoint=resolver-endpoint route53_resolver_rule=resolver-rule
	route53_resolver_rule_association=resolver-rule-association
	api_gateway_vpc_link=api-vpc-link apigatewayv2_vpc_link=http-api-vpc-link
	api_gateway_domain_name=api-domain apigatewayv2_domain_name=api-domain
	service_discovery_private_dns_namespace=cloud-map-namespace service_discovery_public_dns_namespace=cloud-map-namespace
	service_discovery_http_namespace=cloud-map-namespace service_discovery_service=cloud-map-service
	autoscaling_group=auto-scaling-group launch_configuration=launch-configuration
	ami=image ami_copy=image ami_from_instance=image ebs_snapshot=snapshot ebs_snapshot_copy=snapshot
	ebs_snapshot_import=snapshot placement_group=placement-group
	eks_cluster=eks-cluster eks_node_group=eks-node-group eks_fargate_profile=fargate-profile
	lambda_function=lambda-function lambda_event_source_mapping=event-source-mapping
	rds_cluster=db-cluster rds_cluster_instance=db-instance db_snapshot=db-snapshot db_snapshot_copy=db-snapshot
	db_cluster_snapshot=db-cluster-snapshot db_proxy=db-proxy db_subnet_group=db-subnet-group
	db_parameter_group=db-parameter-group rds_cluster_parameter_group=db-cluster-parameter-group
	db_option_group=db-option-group
	docdb_cluster=db-cluster docdb_cluster_instance=db-instance docdb_subnet_group=db-subnet-group
	neptune_cluster=db-cluster neptune_cluster_instance=db-instance neptune_subnet_group=db-subnet-group
	elasticache_cluster=cache-cluster elasticache_replication_group=cache-replication-group
	elasticache_subnet_group=cache-subnet-group elasticache_parameter_group=cache-parameter-group
	efs_file_system=efs-file-system efs_mount_target=efs-mount-target efs_access_point=efs-access-point
	opensearch_domain=opensearch-domain elasticsearch_domain=opensearch-domain
	redshift_cluster=redshift-cluster redshift_subnet_group=redshift-subnet-group
	msk_cluster=msk-cluster msk_serverless_cluster=msk-cluster dynamodb_table=dynamodb-table
	ecr_repository=ecr-repository sqs_queue=sqs-queue sns_topic=sns-topic secretsmanager_secret=secret
	kms_key=kms-key kms_external_key=kms-key kms_replica_key=kms-key
	cloudwatch_metric_alarm=alarm cloudwatch_composite_alarm=alarm cloudformation_stack=stack`)
