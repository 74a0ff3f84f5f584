//go:build moto

package moto

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	resolvertypes "github.com/aws/aws-sdk-go-v2/service/route53resolver/types"
	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	cloudmapschemas "github.com/aws/aws-sdk-go-v2/service/servicediscovery/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

func (n network) addEndpoint(t *testing.T, cfg sdk.Config) string {
	return *Must(ec2.NewFromConfig(cfg).CreateVpcEndpoint(t.Context(), &ec2.CreateVpcEndpointInput{VpcId: &n.vpc, VpcEndpointType: "Interface",
		ServiceName: new("com.amazonaws.us-east-1.sqs"), SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}))(t).VpcEndpoint.VpcEndpointId
}

// addPrivateLink adds a network load balancer, offered through an endpoint service and a REST API's link.
func (n network) addPrivateLink(t *testing.T, cfg sdk.Config) (nlb, service string) {
	nlb = *Must(elb.NewFromConfig(cfg).CreateLoadBalancer(t.Context(),
		&elb.CreateLoadBalancerInput{Name: new("front"), Type: "network", Subnets: n.subnets}))(t).LoadBalancers[0].LoadBalancerArn
	Must(apigateway.NewFromConfig(cfg).CreateVpcLink(t.Context(),
		&apigateway.CreateVpcLinkInput{Name: new("rest-link"), TargetArns: []string{nlb}}))(t)
	made := Must(ec2.NewFromConfig(cfg).CreateVpcEndpointServiceConfiguration(t.Context(),
		&ec2.CreateVpcEndpointServiceConfigurationInput{NetworkLoadBalancerArns: []string{nlb}}))(t)
	return nlb, *made.ServiceConfiguration.ServiceId
}

func (n network) addHTTPLink(t *testing.T, cfg sdk.Config) string {
	return *Must(apigatewayv2.NewFromConfig(cfg).CreateVpcLink(t.Context(),
		&apigatewayv2.CreateVpcLinkInput{Name: new("http-link"), SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}))(t).VpcLinkId
}

func (n network) addPeer(t *testing.T, cfg sdk.Config) (peering, peer string) {
	c := ec2.NewFromConfig(cfg)
	peer = *Must(c.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.1.0.0/16")}))(t).Vpc.VpcId
	peering = *Must(c.CreateVpcPeeringConnection(t.Context(),
		&ec2.CreateVpcPeeringConnectionInput{VpcId: &n.vpc, PeerVpcId: &peer}))(t).VpcPeeringConnection.VpcPeeringConnectionId
	Must(c.AcceptVpcPeeringConnection(t.Context(), &ec2.AcceptVpcPeeringConnectionInput{VpcPeeringConnectionId: &peering}))(t)
	return peering, peer
}

// addFlowLog adds a flow log that writes to the log group "flows" as the role "flow-writer".
func (n network) addFlowLog(t *testing.T, cfg sdk.Config) string {
	Must(logs.NewFromConfig(cfg).CreateLogGroup(t.Context(), &logs.CreateLogGroupInput{LogGroupName: new("flows")}))(t)
	return Must(ec2.NewFromConfig(cfg).CreateFlowLogs(t.Context(),
		&ec2.CreateFlowLogsInput{ResourceType: "VPC", ResourceIds: []string{n.vpc}, TrafficType: "ALL",
			LogGroupName: new("flows"), DeliverLogsPermissionArn: new(newRole(t, cfg, "flow-writer"))}))(t).FlowLogIds[0]
}

func (n network) addTransitGateway(t *testing.T, cfg sdk.Config) (gateway, attachment string) {
	c := ec2.NewFromConfig(cfg)
	gateway = *Must(c.CreateTransitGateway(t.Context(), &ec2.CreateTransitGatewayInput{}))(t).TransitGateway.TransitGatewayId
	made := Must(c.CreateTransitGatewayVpcAttachment(t.Context(),
		&ec2.CreateTransitGatewayVpcAttachmentInput{TransitGatewayId: &gateway, VpcId: &n.vpc, SubnetIds: n.subnets}))(t)
	return gateway, *made.TransitGatewayVpcAttachment.TransitGatewayAttachmentId
}

func (n network) addVPNGateway(t *testing.T, cfg sdk.Config) string {
	c := ec2.NewFromConfig(cfg)
	gateway := Must(c.CreateVpnGateway(t.Context(), &ec2.CreateVpnGatewayInput{Type: "ipsec.1"}))(t).VpnGateway.VpnGatewayId
	Must(c.AttachVpnGateway(t.Context(), &ec2.AttachVpnGatewayInput{VpnGatewayId: gateway, VpcId: &n.vpc}))(t)
	return *gateway
}

// moto calls these services' interfaces available, as if they were free to delete.
var (
	servicesOwn = regexp.MustCompile(`(?s)(<description>(?:Route 53 Resolver|EFS mount target).*?<status>)available`)
	_           = mend("DescribeNetworkInterfaces", func(reply []byte) []byte { return servicesOwn.ReplaceAll(reply, []byte("${1}in-use")) })
)

// addResolver adds an outbound endpoint, and the rule "corp", which the VPC resolves with.
func (n network) addResolver(t *testing.T, cfg sdk.Config) (endpoint, rule string) {
	c := resolver.NewFromConfig(cfg)
	endpoint = *Must(c.CreateResolverEndpoint(t.Context(),
		&resolver.CreateResolverEndpointInput{CreatorRequestId: new("1"), Name: new("outbound"), Direction: "OUTBOUND",
			SecurityGroupIds: []string{n.group}, IpAddresses: []resolvertypes.IpAddressRequest{{SubnetId: &n.subnets[0]}, {SubnetId: &n.subnets[1]}},
			Tags: []resolvertypes.Tag{{Key: new("team"), Value: new("dns")}}}))(t).ResolverEndpoint.Id
	rule = *Must(c.CreateResolverRule(t.Context(),
		&resolver.CreateResolverRuleInput{CreatorRequestId: new("2"), Name: new("corp"), RuleType: "FORWARD",
			DomainName: new("corp.example.com"), ResolverEndpointId: &endpoint,
			TargetIps: []resolvertypes.TargetAddress{{Ip: new("192.0.2.53"), Port: new(int32(53))}}}))(t).ResolverRule.Id
	Must(c.AssociateResolverRule(t.Context(), &resolver.AssociateResolverRuleInput{ResolverRuleId: &rule, VPCId: &n.vpc}))(t)
	return endpoint, rule
}

func TestEndpoints(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	endpoint, link := n.addEndpoint(t, cfg), n.addHTTPLink(t, cfg)
	nlb, service := n.addPrivateLink(t, cfg)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, n.group), endpoint+" to sqs")
	w.WantBlocked(w.Find(g, n.subnets[0]), "HTTP API VPC link http-link")
	w.WantBlocked(w.Find(g, nlb), service)
	w.WantBlocked(w.Find(g, nlb), "REST API VPC link rest-link")
	w.WantGone(w.Remove(IDs(nlb, endpoint, link).WithSubtree()))
}

func TestARouteInTheMainTableGoesBeforeItsEndpoint(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	endpoint := *Must(c.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{VpcId: &n.vpc, VpcEndpointType: "GatewayLoadBalancer",
		ServiceName: new("com.amazonaws.vpce.us-east-1.vpce-svc-0123456789abcdef0"), SubnetIds: n.subnets[:1]}))(t).VpcEndpoint.VpcEndpointId
	main := *Must(c.DescribeRouteTables(ctx,
		&ec2.DescribeRouteTablesInput{Filters: []types.Filter{{Name: new("vpc-id"), Values: []string{n.vpc}}}}))(t).RouteTables[0].RouteTableId
	Must(c.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: &main, DestinationCidrBlock: new("0.0.0.0/0"), VpcEndpointId: &endpoint}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, endpoint), "route 0.0.0.0/0 in "+main)
	w.WantHeld(w.Plan(IDs(endpoint).WithSubtree()), graph.Breakage, main+" stays and relies on it")
	steps := w.Plan(IDs(n.vpc).WithSubtree()).Steps
	route := slices.IndexFunc(steps, func(s plan.Step) bool { return s.Kind == "endpoint-route" })
	if route < 0 || !slices.ContainsFunc(steps,
		func(s plan.Step) bool { return s.ID == endpoint && slices.Contains(s.After, steps[route].Key) }) {
		t.Errorf("the endpoint does not wait for a step that deletes its route: %v", steps)
	}
	w.WantGone(w.Remove(IDs(n.vpc).WithSubtree()))
}

func TestGateways(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	egress := Must(c.CreateEgressOnlyInternetGateway(ctx,
		&ec2.CreateEgressOnlyInternetGatewayInput{VpcId: &n.vpc}))(t).EgressOnlyInternetGateway.EgressOnlyInternetGatewayId
	peering, peer := n.addPeer(t, cfg)
	flowLog := n.addFlowLog(t, cfg)
	prefixes := Must(c.CreateManagedPrefixList(ctx,
		&ec2.CreateManagedPrefixListInput{PrefixListName: new("offices"), AddressFamily: new("IPv4"), MaxEntries: new(int32(1)),
			Entries: []types.AddPrefixListEntry{{Cidr: new("192.0.2.0/24")}}}))(t).PrefixList.PrefixListId
	table := Must(c.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &peer}))(t).RouteTable.RouteTableId
	Must(c.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationPrefixListId: prefixes,
		VpcPeeringConnectionId: &peering}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, peer), peering)
	w.WantBlocked(w.Find(g, n.vpc), *egress)
	w.WantOrphan(w.Find(g, *egress), "no route leads to it")
	w.WantHeld(w.Plan(IDs(*prefixes).WithSubtree()), "", *table)
	w.WantHeld(w.Plan(IDs("flows").Allowing(graph.Data)), graph.Breakage, flowLog)
	w.WantHeld(w.Plan(IDs(n.vpc).WithSubtree()), graph.Breakage, *table)
	w.WantGone(w.Remove(IDs(*table, *prefixes, peering, *egress, flowLog)))
}

func TestTransitAndVPN(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	transit, attachment := n.addTransitGateway(t, cfg)
	table := Must(c.CreateTransitGatewayRouteTable(ctx,
		&ec2.CreateTransitGatewayRouteTableInput{TransitGatewayId: &transit}))(t).TransitGatewayRouteTable.TransitGatewayRouteTableId
	gateway := n.addVPNGateway(t, cfg)
	customer := Must(c.CreateCustomerGateway(ctx, &ec2.CreateCustomerGatewayInput{Type: "ipsec.1", IpAddress: new("192.0.2.1"),
		BgpAsn: new(int32(65000))}))(t).CustomerGateway.CustomerGatewayId
	vpn := Must(c.CreateVpnConnection(ctx, &ec2.CreateVpnConnectionInput{Type: new("ipsec.1"), CustomerGatewayId: customer,
		VpnGatewayId: &gateway}))(t).VpnConnection.VpnConnectionId

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, n.subnets[0]), attachment)
	w.WantBlocked(w.Find(g, transit), *table)
	w.WantBlocked(w.Find(g, n.vpc), "VPN gateway "+gateway)
	w.WantBlocked(w.Find(g, *customer), *vpn)
	if raw := string(w.Find(g, *vpn).Raw); strings.Contains(raw, "pre_shared_key") || strings.Contains(raw, "PreSharedKey\"") {
		t.Errorf("the connection's keys were kept: %s", raw)
	}
	w.WantHeld(w.Plan(IDs(n.vpc).WithSubtree()), graph.Breakage, *vpn)
	w.WantGone(w.Remove(IDs(transit, n.vpc, gateway, *customer).WithSubtree()))
}

func TestResolver(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	endpoint, rule := n.addResolver(t, cfg)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, n.group), "resolver endpoint outbound")
	w.WantBlocked(w.Find(g, endpoint), "resolver rule corp")
	w.WantBlocked(w.Find(g, rule), n.vpc)
	w.WantHeld(w.Plan(IDs(rule)), graph.Breakage, n.vpc)
	w.WantGone(w.Remove(Tagged("team=dns").WithSubtree().Allowing(graph.Breakage)))
}

func TestAPIDomain(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), apigateway.NewFromConfig(cfg)
	certificate := Must(acm.NewFromConfig(cfg).RequestCertificate(ctx,
		&acm.RequestCertificateInput{DomainName: new("*.example.com")}))(t).CertificateArn
	for _, name := range []string{"api.example.com", "old.example.com"} {
		Must(c.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{DomainName: &name, RegionalCertificateArn: certificate}))(t)
	}
	api := Must(c.CreateRestApi(ctx, &apigateway.CreateRestApiInput{Name: new("orders")}))(t).Id
	Must(c.CreateBasePathMapping(ctx, &apigateway.CreateBasePathMappingInput{DomainName: new("api.example.com"), RestApiId: api}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *certificate), "API domain api.example.com serves")
	w.WantOrphan(w.Find(g, "old.example.com"), "no API is mapped")
	w.WantHeld(w.Plan(IDs(*certificate).WithSubtree()), graph.Breakage, "REST API orders")
	w.WantGone(w.Remove(IDs(*certificate).WithSubtree().Allowing(graph.Breakage)))
}

func TestCloudMap(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), cloudmap.NewFromConfig(cfg, func(o *cloudmap.Options) {
		o.Protocol = awsjson.New11(cloudmapschemas.Route53AutoNaming_v20170314)
	})
	Must(c.CreateHttpNamespace(ctx, &cloudmap.CreateHttpNamespaceInput{Name: new("shop")}))(t)
	namespace := Must(c.ListNamespaces(ctx, &cloudmap.ListNamespacesInput{}))(t).Namespaces[0].Id
	service := Must(c.CreateService(ctx, &cloudmap.CreateServiceInput{Name: new("orders"), NamespaceId: namespace}))(t).Service.Id
	Must(c.RegisterInstance(ctx, &cloudmap.RegisterInstanceInput{ServiceId: service, InstanceId: new("orders-1"),
		Attributes: map[string]string{"AWS_INSTANCE_IPV4": "10.0.1.5"}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *namespace), "Cloud Map service orders")
	w.WantHeld(w.Plan(IDs(*namespace).WithSubtree()), graph.Breakage, "orders-1")
	w.WantGone(w.Remove(IDs(*namespace).WithSubtree().Allowing(graph.Breakage)))
}
