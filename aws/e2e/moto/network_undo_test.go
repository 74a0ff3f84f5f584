//go:build moto

package moto

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestANetworkComesBack(t *testing.T) {
	w, cfg := onMoto(t)
	c, ctx := ec2.NewFromConfig(cfg), t.Context()
	vpc := Must(c.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.9.0.0/16")}))(t).Vpc.VpcId
	Must(c.ModifyVpcAttribute(ctx, &ec2.ModifyVpcAttributeInput{VpcId: vpc,
		EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}}))(t)
	subnet := Must(c.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.9.1.0/24")}))(t).Subnet.SubnetId
	Must(c.ModifySubnetAttribute(ctx, &ec2.ModifySubnetAttributeInput{SubnetId: subnet,
		MapPublicIpOnLaunch: &types.AttributeBooleanValue{Value: new(true)}}))(t)
	gateway := Must(c.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{}))(t).InternetGateway.InternetGatewayId
	Must(c.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))(t)
	table := Must(c.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: vpc}))(t).RouteTable.RouteTableId
	Must(c.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway}))(t)
	Must(c.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: subnet}))(t)
	acl := Must(c.CreateNetworkAcl(ctx, &ec2.CreateNetworkAclInput{VpcId: vpc}))(t).NetworkAcl.NetworkAclId
	Must(c.CreateNetworkAclEntry(ctx, &ec2.CreateNetworkAclEntryInput{NetworkAclId: acl, RuleNumber: new(int32(10)), Egress: new(false),
		Protocol: new("-1"), RuleAction: types.RuleActionDeny, CidrBlock: new("192.0.2.0/24")}))(t)
	group := Must(c.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("web"),
		Description: new("Web")}))(t).GroupId
	Must(c.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: group, IpPermissions: []types.IpPermission{
		{IpProtocol: new("tcp"), FromPort: new(int32(22)), ToPort: new(int32(22)), IpRanges: []types.IpRange{{CidrIp: new("10.0.0.0/8")}}},
		{IpProtocol: new("tcp"), FromPort: new(int32(80)), ToPort: new(int32(80)), UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: group}}},
	}}))(t)
	Must(c.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: group, IpPermissions: []types.IpPermission{
		{IpProtocol: new("-1"), IpRanges: []types.IpRange{{CidrIp: new("0.0.0.0/0")}}},
	}}))(t)
	Must(c.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{VpcId: vpc, ServiceName: new("com.amazonaws.us-east-1.s3"),
		VpcEndpointType: types.VpcEndpointTypeGateway, RouteTableIds: []string{*table}}))(t)
	Must(c.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{*vpc, *subnet, *table, *group},
		Tags: []types.Tag{{Key: new("team"), Value: new("web")}}}))(t)

	// moto writes no route for a table that joins an endpoint later. The endpoint's RouteTableIds and the
	// gateway attachment's InboundRoutes show that both routes are back.
	w.RoundTrip(IDs(*vpc).WithSubtree(), "Routes")
}

func TestGatewaysComeBack(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateEgressOnlyInternetGateway(ctx, &ec2.CreateEgressOnlyInternetGatewayInput{VpcId: &n.vpc}))(t)
	Must(c.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &n.subnets[0], ConnectivityType: "private"}))(t)
	Must(c.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: &n.subnets[1], Groups: []string{n.group}}))(t)
	n.addPeer(t, cfg)
	n.addFlowLog(t, cfg)
	n.addEndpoint(t, cfg)
	list := Must(c.CreateManagedPrefixList(ctx, &ec2.CreateManagedPrefixListInput{PrefixListName: new("offices"), AddressFamily: new("IPv4"),
		MaxEntries: new(int32(1)), Entries: []types.AddPrefixListEntry{{Cidr: new("192.0.2.0/24")}}}))(t).PrefixList.PrefixListId
	customer := Must(c.CreateCustomerGateway(ctx, &ec2.CreateCustomerGatewayInput{Type: "ipsec.1", IpAddress: new("192.0.2.1"),
		BgpAsn: new(int32(65000))}))(t).CustomerGateway.CustomerGatewayId

	w.RoundTrip(IDs(n.vpc, n.addVPNGateway(t, cfg), *list, *customer).WithSubtree().Allowing(graph.Breakage))
}

func TestLaunchSettingsComeBack(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	c, scaling, ctx := ec2.NewFromConfig(cfg), autoscaling.NewFromConfig(cfg), t.Context()
	data := &types.RequestLaunchTemplateData{ImageId: new("ami-12345678"), InstanceType: "t3.small", SecurityGroupIds: []string{n.group}}
	template := Must(c.CreateLaunchTemplate(ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("hosts-v1"), LaunchTemplateData: data}))(t).LaunchTemplate
	data.InstanceType = "m5.large"
	Must(c.CreateLaunchTemplateVersion(ctx, &ec2.CreateLaunchTemplateVersionInput{LaunchTemplateId: template.LaunchTemplateId,
		LaunchTemplateData: data}))(t)
	Must(scaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{AutoScalingGroupName: new("hosts"),
		LaunchTemplate: &scalingtypes.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplateId, Version: new("2")},
		MinSize:        new(int32(1)), MaxSize: new(int32(3)), DesiredCapacity: new(int32(2)), VPCZoneIdentifier: &n.subnets[0],
		Tags: []scalingtypes.Tag{{Key: new("team"), Value: new("web"), PropagateAtLaunch: new(true)}}}))(t)
	Must(scaling.PutScheduledUpdateGroupAction(ctx, &autoscaling.PutScheduledUpdateGroupActionInput{AutoScalingGroupName: new("hosts"),
		ScheduledActionName: new("morning"), Recurrence: new("0 7 * * *"), DesiredCapacity: new(int32(3))}))(t)

	w.ParkAndWake(IDs("hosts"), nil)
	size := w.Find(w.Scan(), "hosts").Facts["size"]
	if size != "2, between 1 and 3" {
		t.Errorf("it woke with the size %q", size)
	}
	w.RoundTrip(IDs("hosts", "hosts-v1"))
}

func TestLoadBalancersComeBack(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	c, ctx := elb.NewFromConfig(cfg), t.Context()
	balancer := Must(c.CreateLoadBalancer(ctx,
		&elb.CreateLoadBalancerInput{Name: new("shop"), Subnets: n.subnets, SecurityGroups: []string{n.group},
			Scheme: elbtypes.LoadBalancerSchemeEnumInternal}))(t).LoadBalancers[0].LoadBalancerArn
	Must(c.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{LoadBalancerArn: balancer,
		Attributes: []elbtypes.LoadBalancerAttribute{{Key: new("idle_timeout.timeout_seconds"), Value: new("120")}}}))(t)
	group := Must(c.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{Name: new("shop-web"), VpcId: &n.vpc, Protocol: "HTTP",
		Port:       new(int32(80)),
		TargetType: elbtypes.TargetTypeEnumIp, HealthCheckPath: new("/health")}))(t).TargetGroups[0].TargetGroupArn
	Must(c.ModifyTargetGroupAttributes(ctx, &elb.ModifyTargetGroupAttributesInput{TargetGroupArn: group,
		Attributes: []elbtypes.TargetGroupAttribute{{Key: new("deregistration_delay.timeout_seconds"), Value: new("5")}}}))(t)
	Must(c.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: group,
		Targets: []elbtypes.TargetDescription{{Id: new("10.0.1.9"), Port: new(int32(80))}}}))(t)
	forward := []elbtypes.Action{{Type: elbtypes.ActionTypeEnumForward, TargetGroupArn: group}}
	listener := Must(c.CreateListener(ctx, &elb.CreateListenerInput{LoadBalancerArn: balancer, Protocol: "HTTP", Port: new(int32(80)),
		DefaultActions: forward}))(t).Listeners[0].ListenerArn
	Must(c.CreateRule(ctx, &elb.CreateRuleInput{ListenerArn: listener, Priority: new(int32(10)), Actions: forward,
		Conditions: []elbtypes.RuleCondition{{Field: new("path-pattern"), Values: []string{"/api/*"}}}}))(t)
	Must(classic.NewFromConfig(cfg).CreateLoadBalancer(ctx, &classic.CreateLoadBalancerInput{LoadBalancerName: new("old-shop"),
		Subnets: n.subnets, SecurityGroups: []string{n.group}, Scheme: new("internal"),
		Listeners: []classictypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 22, InstancePort: new(int32(22))}}}))(t)

	// moto adds to a classic load balancer's attributes whenever they are set.
	w.RoundTrip(IDs(*balancer, *group, "old-shop").Allowing(graph.Breakage), "AdditionalAttributes", "ConnectionDraining")
}
