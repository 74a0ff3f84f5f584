package ec2

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var routeTables = kind.List[types.RouteTable]((*ec2.Client).DescribeRouteTables, &ec2.DescribeRouteTablesInput{MaxResults: new(int32(100))})

var _ = kind.Register(kind.Spec[types.RouteTable]{
	Kind:  graph.Kind{Name: "route-table", Noun: "route table", Indexed: true, Traits: graph.Traits{Plumbing: true, Refilled: true}},
	Known: kind.Known{IDs: "rtb", ARNs: "ec2:route-table", Terraform: "aws_route_table", Stack: "AWS::EC2::RouteTable"},
	List:  routeTables,
	Find:  kind.Filtered("route-table-id", func(t types.RouteTable) *string { return t.RouteTableId }, routeTables.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, t types.RouteTable) {
		d.Is(t.RouteTableId, "ec2", "route-table/")
		d.VPC, d.Default = val.Str(t.VpcId), isMain(t)
		d.Owner(t.OwnerId)
	},
	Price: kind.Free[types.RouteTable],
	Links: kind.All(inVPCOrDefault(func(t types.RouteTable) []string { return val.Strs(t.VpcId) }, isMain), kind.Within(routesOf, routeLinks)),
	Delete: kind.Do((*ec2.Client).DeleteRouteTable, func(t types.RouteTable) *ec2.DeleteRouteTableInput {
		return &ec2.DeleteRouteTableInput{RouteTableId: t.RouteTableId}
	}),
	Restore: kind.Restore[types.RouteTable]{Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateRouteTable,
			func(_ *kind.Job, t types.RouteTable) *ec2.CreateRouteTableInput {
				return &ec2.CreateRouteTableInput{VpcId: t.VpcId}
			},
			func(t *types.RouteTable, out *ec2.CreateRouteTableOutput) {
				t.RouteTableId = val.Of(out.RouteTable).RouteTableId
			}),
		kind.DoEach((*ec2.Client).EnableVgwRoutePropagation, func(t types.RouteTable) []ec2.EnableVgwRoutePropagationInput {
			return val.Map(t.PropagatingVgws, func(g types.PropagatingVgw) ec2.EnableVgwRoutePropagationInput {
				return ec2.EnableVgwRoutePropagationInput{RouteTableId: t.RouteTableId, GatewayId: g.GatewayId}
			})
		}),
		kind.DoEach((*ec2.Client).ModifyVpcEndpoint, func(t types.RouteTable) []ec2.ModifyVpcEndpointInput {
			return val.Map(gatewayEndpoints(t), func(endpoint string) ec2.ModifyVpcEndpointInput {
				return ec2.ModifyVpcEndpointInput{VpcEndpointId: &endpoint, AddRouteTableIds: val.One(t.RouteTableId)}
			})
		}),
		kind.DoEach((*ec2.Client).CreateRoute, func(t types.RouteTable) []ec2.CreateRouteInput {
			return val.Map(addedRoutes(t), route.creation)
		}),
	)},
})

func isMain(t types.RouteTable) bool {
	return slices.ContainsFunc(t.Associations, func(a types.RouteTableAssociation) bool { return val.Of(a.Main) })
}

type route struct {
	types.Route
	RouteTableId, VpcId *string
}

func routesOf(t types.RouteTable) []route {
	return val.Map(t.Routes, func(r types.Route) route { return route{r, t.RouteTableId, t.VpcId} })
}

func (r route) leadsTo(prefix string) bool { return strings.HasPrefix(val.Str(r.GatewayId), prefix) }

func (r route) addresses() string {
	return cmp.Or(val.Str(r.DestinationCidrBlock), val.Str(r.DestinationIpv6CidrBlock))
}

// key tells a route from all others.
func (r route) key() string {
	return val.Str(r.RouteTableId) + "_" + cmp.Or(r.addresses(), val.Str(r.DestinationPrefixListId))
}

func routeTo(to ref.Kind, id func(route) *string) kind.Links[route] {
	return kind.Uses(to, "Routes", "{a} has a route to {b}", func(r route) []string { return val.Strs(id(r)) })
}

func routeThrough(to ref.Kind, attachment func(route) string) kind.Links[route] {
	return kind.Uses(to, "Routes", "{a} has a route through {b}", func(r route) []string { return []string{attachment(r)} })
}

var routeLinks = kind.All(
	// The list in a gateway endpoint's route is AWS's own.
	kind.When(func(r route) bool { return !r.leadsTo("vpce-") },
		kind.Blocks(ref.PrefixList, "Routes", "{a} has a route for {b}", func(r route) []string { return val.Strs(r.DestinationPrefixListId) },
			kind.Guard)),
	routeTo(ref.NATGateway, func(r route) *string { return r.NatGatewayId }),
	routeTo(ref.NetworkInterface, func(r route) *string { return r.NetworkInterfaceId }),
	routeTo(ref.Instance, func(r route) *string { return r.InstanceId }),
	routeTo(ref.EgressOnlyGateway, func(r route) *string { return r.EgressOnlyInternetGatewayId }),
	routeTo(ref.VPCPeering, func(r route) *string { return r.VpcPeeringConnectionId }),
	kind.When(func(r route) bool { return r.TransitGatewayId != nil },
		routeTo(ref.TransitGateway, func(r route) *string { return r.TransitGatewayId }),
		routeThrough(ref.TransitGatewayAttachment, func(r route) string { return gatewayIn(val.Str(r.TransitGatewayId), val.Str(r.VpcId)) })),
	kind.When(func(r route) bool { return r.leadsTo("igw-") },
		routeTo(ref.InternetGateway, func(r route) *string { return r.GatewayId }),
		routeThrough(ref.InternetGatewayAttachment, func(r route) string { return ref.GatewayOf(val.Str(r.VpcId)) })),
	kind.When(func(r route) bool { return r.leadsTo("vgw-") },
		routeTo(ref.VPNGateway, func(r route) *string { return r.GatewayId }),
		routeThrough(ref.VPNGatewayAttachment, func(r route) string { return gatewayIn(val.Str(r.GatewayId), val.Str(r.VpcId)) })),
)

// addedRoutes returns those that someone made and that lead somewhere, without the ones that an endpoint accounts for.
// Routes to instances come last: a terminated one never comes back, and must not cost the table its other routes.
func addedRoutes(t types.RouteTable) []route {
	added := val.Where(routesOf(t), func(r route) bool {
		byHand := r.Origin == types.RouteOriginCreateRoute || r.Origin == ""
		return byHand && r.State != types.RouteStateBlackhole && !r.leadsTo("local") && !r.leadsTo("vpce-")
	})
	slices.SortStableFunc(added, func(a, b route) int { return cmp.Compare(val.Str(a.InstanceId), val.Str(b.InstanceId)) })
	return added
}

// gatewayEndpoints returns the endpoints that put routes into a table themselves.
func gatewayEndpoints(t types.RouteTable) []string {
	routes := val.Where(routesOf(t), func(r route) bool { return r.leadsTo("vpce-") && r.addresses() == "" })
	return val.Union(val.Map(routes, func(r route) string { return val.Str(r.GatewayId) }))
}

func (r route) creation() ec2.CreateRouteInput {
	in := *val.Recast[ec2.CreateRouteInput](r)
	if in.NetworkInterfaceId != nil { // AWS reports the interface's instance too, and takes only one target
		in.InstanceId = nil
	}
	if r.leadsTo("vpce-") {
		in.VpcEndpointId, in.GatewayId = r.GatewayId, nil
	}
	return in
}

// inbound holds the keys of the routes that lead to a gateway. Its copy has another id, so they must be pointed at that.
type inbound struct{ InboundRoutes []string }

func routesIn(ctx context.Context, site *api.Site, vpc *string) ([]route, error) {
	var all []route
	in := &ec2.DescribeRouteTablesInput{Filters: filter("vpc-id", val.Str(vpc))}
	err := api.Pages(ctx, site, (*ec2.Client).DescribeRouteTables, in, func(out *ec2.DescribeRouteTablesOutput) bool {
		all = append(all, val.Flat(out.RouteTables, routesOf)...)
		return true
	})
	return all, err
}

var (
	readRoutes   = api.For((*ec2.Client).DescribeRouteTables)
	replaceRoute = api.For((*ec2.Client).ReplaceRoute)
)

func (in *inbound) read(l *kind.Look, vpc, gateway *string) error {
	all, err := routesIn(l.Ctx, l.Site, vpc)
	leading := val.Where(all, func(r route) bool { return val.Str(cmp.Or(r.NatGatewayId, r.GatewayId)) == val.Str(gateway) })
	in.InboundRoutes = val.Map(leading, route.key)
	return err
}

// repoint gives a target to those of the routes that still lead nowhere. One that someone has changed since is left as it is.
func (in inbound) repoint(j *kind.Job, vpc *string, target ec2.ReplaceRouteInput) error {
	all, err := routesIn(j.Ctx, j.Site, vpc)
	if err != nil {
		return err
	}
	for _, r := range all {
		if r.State != types.RouteStateBlackhole || !slices.Contains(in.InboundRoutes, r.key()) {
			continue
		}
		target.RouteTableId, target.DestinationPrefixListId = r.RouteTableId, r.DestinationPrefixListId
		target.DestinationCidrBlock, target.DestinationIpv6CidrBlock = r.DestinationCidrBlock, r.DestinationIpv6CidrBlock
		_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).ReplaceRoute, new(target))
		if err != nil {
			return err
		}
	}
	return nil
}
