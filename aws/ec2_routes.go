package aws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var routeTables = list[types.RouteTable]((*ec2.Client).DescribeRouteTables, &ec2.DescribeRouteTablesInput{MaxResults: new(int32(100))})

var _ = register(kind[types.RouteTable]{
	Kind: graph.Kind{Name: "route-table", Noun: "route table", Indexed: true, Touches: words(`vpc internet-gateway internet-gateway-attachment nat-gateway
		network-interface instance egress-only-gateway vpc-peering transit-gateway transit-gateway-attachment vpn-gateway vpn-gateway-attachment vpc-endpoint prefix-list`)},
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
	// A gateway endpoint takes its own routes with it; these lead to a load balancer's.
	case strings.HasPrefix(gateway, "vpce-") && r.DestinationPrefixListId == nil:
		d.blocks("vpc-endpoint", why, field, gateway)
	}
}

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

var internetGateways = list[types.InternetGateway]((*ec2.Client).DescribeInternetGateways, &ec2.DescribeInternetGatewaysInput{MaxResults: ec2Page})

var _ = register(kind[types.InternetGateway]{
	Kind: graph.Kind{Name: "internet-gateway", Noun: "internet gateway", Indexed: true, Touches: words("vpc")},
	List: internetGateways,
	Find: filtered("internet-gateway-id", func(g types.InternetGateway) *string { return g.InternetGatewayId }, internetGateways.origin),
	Describe: func(d *draft, g types.InternetGateway) {
		d.is(g.InternetGatewayId, "ec2", "internet-gateway/")
		d.owner(g.OwnerId)
		for _, a := range g.Attachments {
			d.VPC = str(a.VpcId)
			// Only the attachment blocks the VPC, but the gateway is of no use without it.
			d.blocks("vpc", "{a} is attached to {b}", "Attachments", d.VPC).loose()
		}
	},
	Delete: writes(do((*ec2.Client).DeleteInternetGateway, func(g types.InternetGateway) *ec2.DeleteInternetGatewayInput {
		return &ec2.DeleteInternetGatewayInput{InternetGatewayId: g.InternetGatewayId}
	})),
})

type gatewayAttachment struct {
	types.InternetGatewayAttachment
	InternetGatewayId *string
}

// gatewayOf is the alias of a VPC's gateway attachment, for those that know only the VPC.
func gatewayOf(vpc string) string { return "gateway of " + vpc }

var _ = register(kind[gatewayAttachment]{
	Kind: graph.Kind{Name: "internet-gateway-attachment", Noun: "gateway attachment", Verb: "detach", Attachment: true, Touches: words("vpc internet-gateway")},
	List: expand(internetGateways, func(g types.InternetGateway) []gatewayAttachment {
		return mapped(g.Attachments, func(a types.InternetGatewayAttachment) gatewayAttachment {
			return gatewayAttachment{a, g.InternetGatewayId}
		})
	}),
	Find: filtered("internet-gateway-id", func(a gatewayAttachment) *string { return a.InternetGatewayId }, internetGateways.origin),
	Describe: func(d *draft, a gatewayAttachment) {
		gateway := str(a.InternetGatewayId)
		d.ID, d.Name, d.VPC = gateway+":"+str(a.VpcId), "of "+gateway, str(a.VpcId)
		d.state(string(a.State), "detached", "detaching")
		d.alias(gatewayOf(d.VPC))
		d.partOf("vpc", "Attachments", d.VPC)
		d.blocks("vpc", "internet gateway "+gateway+" is attached to {b}", "Attachments", d.VPC).code(dependencyViolation)
		d.blocks("internet-gateway", "{b} is attached to "+d.VPC, "Attachments", gateway).code(dependencyViolation)
	},
	Delete: writes(do((*ec2.Client).DetachInternetGateway, func(a gatewayAttachment) *ec2.DetachInternetGatewayInput {
		return &ec2.DetachInternetGatewayInput{InternetGatewayId: a.InternetGatewayId, VpcId: a.VpcId}
	})),
})

var natGateways = list[types.NatGateway]((*ec2.Client).DescribeNatGateways, &ec2.DescribeNatGatewaysInput{MaxResults: ec2Page})

var _ = register(kind[types.NatGateway]{
	Kind: graph.Kind{Name: "nat-gateway", Noun: "NAT gateway", Indexed: true, Interfaces: true, Wait: time.Minute,
		Touches: words("subnet vpc elastic-ip internet-gateway-attachment")},
	List: natGateways,
	Find: filtered("nat-gateway-id", func(g types.NatGateway) *string { return g.NatGatewayId }, natGateways.origin),
	Describe: func(d *draft, g types.NatGateway) {
		d.is(g.NatGatewayId, "ec2", "natgateway/")
		d.VPC, d.Created, d.Monthly = str(g.VpcId), val(g.CreateTime), priceNATGateway
		d.state(string(g.State), "deleted failed", "deleting")
		d.idle("no route leads to it")
		if g.SubnetId == nil { // a regional one
			d.inVPC(g.VpcId, false)
		}
		d.inNetwork("SubnetId", []string{str(g.SubnetId)}, nil)
		for _, a := range g.NatGatewayAddresses {
			if a.AllocationId != nil {
				d.blocks("elastic-ip", "{a} holds {b}", "NatGatewayAddresses", *a.AllocationId).code("AuthFailure")
				d.public("NatGatewayAddresses")
			}
		}
	},
	Delete: writes(do((*ec2.Client).DeleteNatGateway, func(g types.NatGateway) *ec2.DeleteNatGatewayInput {
		return &ec2.DeleteNatGatewayInput{NatGatewayId: g.NatGatewayId}
	})),
	Watch: "ec2 describe-nat-gateways --nat-gateway-ids {id} --query NatGateways[?State!='deleted'].NatGatewayId",
})
