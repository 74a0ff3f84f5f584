package clue

import "strings"

// KindOf returns the kind that an ARN or an EC2-style id denotes, or "".
func KindOf(ref string) string {
	a, ok := parseARN(ref)
	if !ok {
		return kindOfID(ref)
	}
	class, rest := a.resource, ""
	if i := strings.IndexAny(class, "/:"); i >= 0 {
		class, rest = class[:i], class[i+1:]
	}
	switch key := a.service + ":" + class; {
	case a.service == "s3" || a.service == "sqs" || a.service == "sns":
		if class != a.resource {
			return "" // an object, an access point or a subscription
		}
		return arnKinds[a.service]
	case a.service == "apigateway":
		return gatewayKind(rest)
	case rest == "":
		return ""
	case a.service == "ec2" && arnKinds[key] == "":
		return kindOfID(rest)
	case key == "elasticloadbalancing:loadbalancer" && !strings.Contains(rest, "/"):
		return "classic-load-balancer"
	case key == "logs:log-group" && strings.Contains(rest, ":log-stream:"),
		key == "dynamodb:table" && strings.Contains(rest, "/"),
		key == "lambda:function" && strings.Contains(rest, ":"):
		return "" // a stream, an index, an alias or a version
	default:
		return arnKinds[key]
	}
}

// gatewayKind cannot place /vpclinks/ID: both sorts of VPC link have that ARN.
func gatewayKind(path string) string {
	if name, ok := strings.CutPrefix(path, "domainnames/"); ok && name != "" && !strings.Contains(name, "/") {
		return "api-domain"
	}
	return ""
}

func kindOfID(id string) string {
	i := strings.LastIndexByte(id, '-')
	digits := id[i+1:]
	if i <= 0 || len(digits) != 8 && len(digits) != 17 || strings.Trim(digits, "0123456789abcdef") != "" {
		return ""
	}
	return idKinds[id[:i]]
}

type arn struct{ service, region, account, resource string }

func parseARN(s string) (arn, bool) {
	if !strings.HasPrefix(s, "arn:aws") {
		return arn{}, false
	}
	f := strings.SplitN(s, ":", 6)
	if len(f) < 6 || f[2] == "" || f[5] == "" {
		return arn{}, false
	}
	a := arn{service: f[2], region: f[3], resource: f[5]}
	if len(f[4]) == 12 { // AWS's own policies have "aws" here
		a.account = f[4]
	}
	return a, true
}

// isRegion recognises a region of any partition by its shape, such as us-gov-west-1.
func isRegion(s string) bool {
	if len(s) < 9 || !isLower(s[0]) || !isDigit(s[len(s)-1]) || s[len(s)-2] != '-' {
		return false
	}
	f := strings.Split(s, "-")
	return len(f) >= 3 && len(f) <= 4 && (len(f[0]) == 2 || f[0] == "eusc") &&
		containsAny(f[len(f)-2], "north", "south", "east", "west", "central")
}

var idKinds = pairs(`
	vpc=vpc subnet=subnet rtb=route-table rtbassoc=route-table-association igw=internet-gateway
	nat=nat-gateway eipalloc=elastic-ip eipassoc=elastic-ip-association eni=network-interface
	sg=security-group sgr=security-group-rule acl=network-acl aclassoc=network-acl-association
	dopt=dhcp-options i=instance vol=volume key=key-pair lt=launch-template eigw=egress-only-gateway
	vpce=vpc-endpoint vpce-svc=endpoint-service vpce-con=endpoint-connection pcx=vpc-peering
	tgw=transit-gateway tgw-attach=transit-gateway-attachment tgw-rtb=transit-gateway-route-table
	vgw=vpn-gateway vpn=vpn-connection cgw=customer-gateway fl=flow-log pl=prefix-list
	rslvr-in=resolver-endpoint rslvr-out=resolver-endpoint rslvr-rr=resolver-rule rslvr-rrassoc=resolver-rule-association
	ami=image snap=snapshot pg=placement-group fs=efs-file-system fsmt=efs-mount-target fsap=efs-access-point`)

// arnKinds is keyed by service and resource type. Most EC2 ARNs end in an id, and need no entry.
var arnKinds = pairs(`
	s3=s3-bucket sqs=sqs-queue sns=sns-topic ec2:key-pair=key-pair ec2:placement-group=placement-group
	elasticloadbalancing:loadbalancer=load-balancer elasticloadbalancing:listener=listener
	elasticloadbalancing:listener-rule=listener-rule elasticloadbalancing:targetgroup=target-group
	acm:certificate=certificate logs:log-group=log-group route53:hostedzone=hosted-zone
	ecs:cluster=ecs-cluster ecs:service=ecs-service ecs:task=ecs-task ecs:task-definition=task-definition
	ecs:capacity-provider=capacity-provider ecs:container-instance=container-instance
	application-autoscaling:scalable-target=scalable-target autoscaling:scalingPolicy=scaling-policy
	autoscaling:autoScalingGroup=auto-scaling-group autoscaling:launchConfiguration=launch-configuration
	iam:role=iam-role iam:instance-profile=instance-profile iam:policy=iam-policy iam:user=iam-user
	iam:group=iam-group iam:oidc-provider=oidc-provider
	route53resolver:resolver-endpoint=resolver-endpoint route53resolver:resolver-rule=resolver-rule
	servicediscovery:namespace=cloud-map-namespace servicediscovery:service=cloud-map-service
	eks:cluster=eks-cluster eks:nodegroup=eks-node-group eks:fargateprofile=fargate-profile
	lambda:function=lambda-function lambda:event-source-mapping=event-source-mapping
	rds:db=db-instance rds:cluster=db-cluster rds:snapshot=db-snapshot rds:cluster-snapshot=db-cluster-snapshot
	rds:db-proxy=db-proxy rds:subgrp=db-subnet-group rds:pg=db-parameter-group
	rds:cluster-pg=db-cluster-parameter-group rds:og=db-option-group
	elasticache:cluster=cache-cluster elasticache:replicationgroup=cache-replication-group
	elasticache:subnetgroup=cache-subnet-group elasticache:parametergroup=cache-parameter-group
	elasticfilesystem:file-system=efs-file-system elasticfilesystem:access-point=efs-access-point
	es:domain=opensearch-domain redshift:cluster=redshift-cluster redshift:subnetgroup=redshift-subnet-group
	kafka:cluster=msk-cluster dynamodb:table=dynamodb-table ecr:repository=ecr-repository
	secretsmanager:secret=secret kms:key=kms-key cloudwatch:alarm=alarm cloudformation:stack=stack`)

// pairs reads a table of key=value words. A word alone is a key with no value.
func pairs(table string) map[string]string {
	m := map[string]string{}
	for word := range strings.FieldsSeq(table) {
		key, value, _ := strings.Cut(word, "=")
		m[key] = value
	}
	return m
}

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}

func containsAny(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}
