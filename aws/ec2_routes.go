package aws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var routeTables = list[types.RouteTable]((*ec2.Client).DescribeRouteTables, &ec2.DescribeRouteTablesInput{MaxResults: new(int32(100))})

var _ = register(kind[types.RouteTable]{
	Kind: graph.Kind{Name: "route-table", Noun: "route table", Indexed: true, Touches: words(`vpc internet-gateway internet-gateway-attachment nat-gateway
		network-interface instance egress-only-gateway vpc-peering transit-gateway transit-gateway-attachment vpn-gateway vpn-gateway-attachment prefix-list`)},
	List: routeTables,
	Find: filtered("route-table-id", func(t types.RouteTable) *string { return t.RouteTableId }, routeTables.origin),
	Describe: func(d *draft, t types.RouteTable) {
		d.is(t.RouteTableId, "ec2", "route-table/")
		d.owner(t.OwnerId)
		d.inVPC(t.VpcId, slices.ContainsFunc(t.Associations, func(a types.RouteTableAssociation) bool { return val(a.Main) }))
		for _, r := range t.Routes {
			d.route(r)
		}
	},
	Delete: writes(do((*ec2.Client).DeleteRouteTable, func(t types.RouteTable) *ec2.DeleteRouteTableInput {
		return &ec2.DeleteRouteTableInput{RouteTableId: t.RouteTableId}
	})),
})

func (d *draft) route(r types.Route) {
	const why, field = "{a} has a route to {b}", "Routes"
	d.blocks("prefix-list", "{a} has a route for {b}", field, str(r.DestinationPrefixListId)).guard()
	d.uses("nat-gateway", why, field, str(r.NatGatewayId))
	d.uses("network-interface", why, field, str(r.NetworkInterfaceId))
	d.uses("instance", why, field, str(r.InstanceId))
	d.uses("egress-only-gateway", why, field, str(r.EgressOnlyInternetGatewayId))
	d.uses("vpc-peering", why, field, str(r.VpcPeeringConnectionId))
	d.uses("transit-gateway", why, field, str(r.TransitGatewayId))
	if r.TransitGatewayId != nil {
		d.uses("transit-gateway-attachment", "{a} has a route through {b}", field, gatewayIn(*r.TransitGatewayId, d.VPC))
	}
	switch gateway := str(r.GatewayId); {
	case strings.HasPrefix(gateway, "igw-"):
		d.uses("internet-gateway", why, field, gateway)
		d.uses("internet-gateway-attachment", "{a} has a route through {b}", field, gatewayOf(d.VPC))
	case strings.HasPrefix(gateway, "vgw-"):
		d.uses("vpn-gateway", why, field, gateway)
		d.uses("vpn-gateway-attachment", "{a} has a route through {b}", field, gatewayIn(gateway, d.VPC))
	}
}

// endpointRoute is the one sort of route that blocks its target, a Gateway Load
// Balancer's endpoint. It may be in the main table, which goes only with the VPC.
type endpointRoute struct {
	types.Route
	RouteTableId, VpcId *string
}

var _ = register(kind[endpointRoute]{
	Kind:   graph.Kind{Name: "endpoint-route", Noun: "route", Attachment: true, Touches: words("route-table vpc-endpoint")},
	Within: words("route-table"),
	List: expand(routeTables, func(t types.RouteTable) []endpointRoute {
		return mapped(t.Routes, func(r types.Route) endpointRoute { return endpointRoute{r, t.RouteTableId, t.VpcId} })
	}),
	Find: filtered("route-table-id", func(r endpointRoute) *string { return r.RouteTableId }, routeTables.origin),
	Describe: func(d *draft, r endpointRoute) {
		table, endpoint, destination := str(r.RouteTableId), str(r.GatewayId), cmp.Or(str(r.DestinationCidrBlock), str(r.DestinationIpv6CidrBlock))
		// A gateway endpoint's routes are for a prefix list, and it takes them with it.
		d.gone = destination == "" || !strings.HasPrefix(endpoint, "vpce-")
		d.ID, d.Name, d.VPC, d.Version = table+"_"+destination, destination+" in "+table, str(r.VpcId), endpoint
		d.partOf("route-table", "Routes", table)
		d.blocks("vpc-endpoint", "{a} leads to {b}", "Routes", endpoint)
	},
	Delete: writes(do((*ec2.Client).DeleteRoute, func(r endpointRoute) *ec2.DeleteRouteInput {
		return &ec2.DeleteRouteInput{RouteTableId: r.RouteTableId, DestinationCidrBlock: r.DestinationCidrBlock, DestinationIpv6CidrBlock: r.DestinationIpv6CidrBlock}
	})),
})

type tableAssociation struct {
	types.RouteTableAssociation
	VpcId *string
}

var _ = register(kind[tableAssociation]{
	Kind:   graph.Kind{Name: "route-table-association", Noun: "route table association", Verb: "remove", Attachment: true, Touches: words("route-table subnet internet-gateway-attachment")},
	Within: words("subnet"),
	List: expand(routeTables, func(t types.RouteTable) []tableAssociation {
		return mapped(t.Associations, func(a types.RouteTableAssociation) tableAssociation {
			a.RouteTableId = t.RouteTableId
			return tableAssociation{a, t.VpcId}
		})
	}),
	Find: filtered("route-table-id", func(a tableAssociation) *string { return a.RouteTableId }, routeTables.origin),
	Describe: func(d *draft, a tableAssociation) {
		user := cmp.Or(str(a.SubnetId), str(a.GatewayId))
		d.ID, d.Name, d.VPC, d.gone = str(a.RouteTableAssociationId), "of "+user, str(a.VpcId), val(a.Main)
		d.state(string(val(a.AssociationState).State), "disassociated", "disassociating")
		d.partOf("subnet", "Associations", str(a.SubnetId))
		d.blocks("route-table", user+" takes its routes from {b}", "Associations", str(a.RouteTableId)).code(dependencyViolation)
		if strings.HasPrefix(user, "igw-") {
			d.partOf("internet-gateway-attachment", "Associations", gatewayOf(d.VPC))
			d.blocks("internet-gateway-attachment", "{a} routes the traffic of {b}", "Associations", gatewayOf(d.VPC)).code(dependencyViolation)
		}
	},
	Delete: writes(do((*ec2.Client).DisassociateRouteTable, func(a tableAssociation) *ec2.DisassociateRouteTableInput {
		return &ec2.DisassociateRouteTableInput{AssociationId: a.RouteTableAssociationId}
	})),
})
