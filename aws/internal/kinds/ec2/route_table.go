package ec2

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var routeTables = kind.List[types.RouteTable]((*ec2.Client).DescribeRouteTables, &ec2.DescribeRouteTablesInput{MaxResults: new(int32(100))})

var _ = kind.Register(kind.Spec[types.RouteTable]{
	Kind: graph.Kind{Name: "route-table", Noun: "route table", Indexed: true, Plumbing: true, Refilled: true,
		Differs: []string{"Associations", "Routes.IpAddress"}},
	Known: kind.Known{IDs: "rtb", ARNs: "ec2:route-table", Terraform: "aws_route_table", Stack: "AWS::EC2::RouteTable"},
	List:  routeTables,
	Find:  kind.Filtered("route-table-id", func(t types.RouteTable) *string { return t.RouteTableId }, routeTables.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, t types.RouteTable) {
		d.Is(t.RouteTableId, "ec2", "route-table/")
		d.VPC, d.Default = val.Str(t.VpcId), isMain(t)
		d.Owner(t.OwnerId)
		if len(t.Associations) == 0 {
			d.Waste("no subnet or gateway is associated with it", "a failover may switch to it")
		}
		leadsNowhere := func(r types.Route) bool { return r.State == types.RouteStateBlackhole }
		d.WouldLack(slices.ContainsFunc(t.Routes, leadsNowhere), "its routes that lead nowhere")
	},
	Price: kind.Free[types.RouteTable],
	Links: kind.All(
		inVPCOrDefault(func(t types.RouteTable) []string { return val.Strs(t.VpcId) }, isMain, ""),
		kind.Within(routesOf, routeLinks),
	),
	Delete: kind.Do((*ec2.Client).DeleteRouteTable, func(t types.RouteTable) *ec2.DeleteRouteTableInput {
		return &ec2.DeleteRouteTableInput{RouteTableId: t.RouteTableId}
	}),
	Restore: restoreTable,
})

func isMain(t types.RouteTable) bool {
	return slices.ContainsFunc(t.Associations, func(a types.RouteTableAssociation) bool { return val.Of(a.Main) })
}

type route struct {
	types.Route
	RouteTableId, VpcId *string
	// inspects means that the route sends traffic inside the VPC through an appliance, such as a firewall.
	inspects bool
}

func routesOf(t types.RouteTable) []route {
	all := val.Map(t.Routes, func(r types.Route) route { return route{Route: r, RouteTableId: t.RouteTableId, VpcId: t.VpcId} })
	local := val.Where(all, func(r route) bool { return r.leadsTo("local") || r.Origin == types.RouteOriginCreateRouteTable })
	for i, r := range all {
		all[i].inspects = !r.leadsTo("local") &&
			slices.ContainsFunc(local, func(own route) bool { return within(r.addresses(), own.addresses()) })
	}
	return all
}

// within reports whether one range of addresses lies inside another.
func within(inner, outer string) bool {
	in, innerErr := netip.ParsePrefix(inner)
	out, outerErr := netip.ParsePrefix(outer)
	return innerErr == nil && outerErr == nil && in.Bits() >= out.Bits() && out.Contains(in.Addr())
}

func (r route) leadsTo(prefix string) bool { return strings.HasPrefix(val.Str(r.GatewayId), prefix) }

func (r route) addresses() string {
	return cmp.Or(val.Str(r.DestinationCidrBlock), val.Str(r.DestinationIpv6CidrBlock))
}

// key identifies a route by its table and destination.
func (r route) key() string {
	return val.Str(r.RouteTableId) + "_" + cmp.Or(r.addresses(), val.Str(r.DestinationPrefixListId))
}

func routeTo(to ref.Kind, id func(route) *string, options ...kind.Option) kind.Links[route] {
	return kind.Refine(kind.Uses(to, "Routes", "{a} has a route to {b}", func(r route) []string { return val.Strs(id(r)) }, options...),
		func(_ *kind.Draft, r route, link *graph.Link) { link.Dispensable = !r.inspects })
}

func routeThrough(to ref.Kind, attachment func(route) string, options ...kind.Option) kind.Links[route] {
	return kind.Uses(to, "Routes", "{a} has a route through {b}", func(r route) []string { return []string{attachment(r)} },
		append(options, kind.Dispensable)...)
}

var routeLinks = kind.All(
	// The prefix list in a gateway endpoint's route is managed by AWS, so it gets no link.
	kind.When(func(r route) bool { return !r.leadsTo("vpce-") },
		kind.Blocks(ref.PrefixList, "Routes", "{a} has a route for {b}", func(r route) []string { return val.Strs(r.DestinationPrefixListId) },
			kind.Boundary)),
	routeTo(ref.NATGateway, func(r route) *string { return r.NatGatewayId }, kind.Mended),
	// An interface that is restored with its instance has no step of its own that could repair the route.
	kind.Refine(routeTo(ref.NetworkInterface, func(r route) *string { return r.NetworkInterfaceId }),
		func(_ *kind.Draft, r route, link *graph.Link) { link.Mended = r.InstanceId == nil }),
	routeTo(ref.Instance, func(r route) *string { return r.InstanceId }),
	routeTo(ref.EgressOnlyGateway, func(r route) *string { return r.EgressOnlyInternetGatewayId }, kind.Mended),
	routeTo(ref.VPCPeering, func(r route) *string { return r.VpcPeeringConnectionId }, kind.Mended),
	kind.When(func(r route) bool { return r.TransitGatewayId != nil },
		routeTo(ref.TransitGateway, func(r route) *string { return r.TransitGatewayId }),
		routeThrough(ref.TransitGatewayAttachment, func(r route) string { return gatewayIn(val.Str(r.TransitGatewayId), val.Str(r.VpcId)) })),
	kind.When(func(r route) bool { return r.leadsTo("igw-") },
		routeTo(ref.InternetGateway, func(r route) *string { return r.GatewayId }, kind.Mended),
		routeThrough(ref.InternetGatewayAttachment, func(r route) string { return ref.GatewayOf(val.Str(r.VpcId)) }, kind.Mended)),
	kind.When(func(r route) bool { return r.leadsTo("vgw-") },
		routeTo(ref.VPNGateway, func(r route) *string { return r.GatewayId }, kind.Mended),
		routeThrough(ref.VPNGatewayAttachment, func(r route) string { return gatewayIn(val.Str(r.GatewayId), val.Str(r.VpcId)) },
			kind.Mended)),
)
