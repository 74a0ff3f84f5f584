package ec2

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// An endpoint route targets a Gateway Load Balancer endpoint, and is the only type of route that blocks its target. It needs a kind of its
// own because it may be in the main route table, which is deleted only with the VPC.
var _ = kind.Register(kind.Spec[route]{
	Kind:  graph.Kind{Name: "endpoint-route", Noun: "route", Attachment: true, Plumbing: true, KeepsID: true},
	Known: kind.Known{Nameless: "other tools do not tell it from any other route"},
	List:  kind.Expand(routeTables, routesOf),
	Find:  kind.Filtered("route-table-id", func(r route) *string { return r.RouteTableId }, routeTables.Origin),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, r route) {
		// Skip a gateway endpoint's routes (their destination is a prefix list): AWS deletes them with the endpoint.
		d.Gone = r.addresses() == "" || !r.leadsTo("vpce-")
		d.ID, d.Name, d.VPC, d.Version = r.key(), r.addresses()+" in "+val.Str(r.RouteTableId), val.Str(r.VpcId), val.Str(r.GatewayId)
	},
	Price: kind.Free[route],
	Links: kind.All(
		kind.PartOf(ref.RouteTable, "Routes", func(r route) []string { return val.Strs(r.RouteTableId) },
			kind.Protects("sends traffic through an appliance")),
		kind.Blocks(ref.VPCEndpoint, "Routes", "{a} leads to {b}", func(r route) []string { return val.Strs(r.GatewayId) }),
	),
	Delete: kind.Do((*ec2.Client).DeleteRoute, func(r route) *ec2.DeleteRouteInput {
		return &ec2.DeleteRouteInput{
			RouteTableId: r.RouteTableId, DestinationCidrBlock: r.DestinationCidrBlock, DestinationIpv6CidrBlock: r.DestinationIpv6CidrBlock,
		}
	}),
	Restore: kind.Restore[route]{Calls: kind.NewWrite(func(j *kind.Job, r *route) error { return r.put(j) }, nil, createRoute, replaceRoute)},
})

type tableAssociation struct {
	types.RouteTableAssociation
	VpcId *string
	// SafeWithout means that the subnet would be no more exposed on the VPC's main route table, which a new subnet uses at first.
	SafeWithout bool
}

func tableAssociations(_ *kind.Look, tables []types.RouteTable) []tableAssociation {
	mains := val.Index(val.Where(tables, isMain), func(t types.RouteTable) *string { return t.VpcId })
	return val.Flat(tables, func(t types.RouteTable) []tableAssociation {
		main, seen := mains[val.Str(t.VpcId)]
		leadsOut := slices.ContainsFunc(routesOf(main), func(r route) bool { return !r.leadsTo("local") })
		inspects := slices.ContainsFunc(routesOf(t), func(r route) bool { return r.inspects })
		return val.Map(t.Associations, func(a types.RouteTableAssociation) tableAssociation {
			a.RouteTableId = t.RouteTableId
			return tableAssociation{a, t.VpcId, isMain(t) || seen && !leadsOut && !inspects}
		})
	})
}

func (a tableAssociation) user() string { return cmp.Or(val.Str(a.SubnetId), val.Str(a.GatewayId)) }

func (a tableAssociation) gateway() []string { return []string{ref.GatewayOf(val.Str(a.VpcId))} }

var _ = kind.Register(kind.Spec[tableAssociation]{
	Kind: graph.Kind{Name: "route-table-association", Noun: "route table association", Verb: "remove", Attachment: true, Plumbing: true,
		Differs: []string{"SafeWithout"}},
	Known: kind.Known{IDs: "rtbassoc", Terraform: "aws_route_table_association", Stack: "AWS::EC2::SubnetRouteTableAssociation"},
	List:  kind.Derive(routeTables, tableAssociations),
	Find:  kind.Filtered("vpc-id", func(a tableAssociation) *string { return a.VpcId }, routeTables.Origin),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a tableAssociation) {
		d.ID, d.Name, d.VPC, d.Gone = val.Str(a.RouteTableAssociationId), "of "+a.user(), val.Str(a.VpcId), val.Of(a.Main)
		d.Import = a.user() + "/" + val.Str(a.RouteTableId)
		d.State(string(val.Of(a.AssociationState).State), "disassociated", "disassociating")
	},
	Price: kind.Free[tableAssociation],
	Links: kind.All(
		kind.Refine(kind.PartOf(ref.Subnet, "Associations", func(a tableAssociation) []string { return val.Strs(a.SubnetId) }),
			func(_ *kind.Draft, a tableAssociation, link *graph.Link) {
				if !a.SafeWithout {
					link.Protects = "keeps the subnet off the routes of the main table"
				}
			}),
		kind.Saying(kind.Blocks(ref.RouteTable, "Associations", "", func(a tableAssociation) []string { return val.Strs(a.RouteTableId) },
			kind.Code(kind.DependencyViolation)),
			func(a tableAssociation) string { return a.user() + " takes its routes from {b}" }),
		kind.When(func(a tableAssociation) bool { return strings.HasPrefix(a.user(), "igw-") },
			kind.PartOf(ref.InternetGatewayAttachment, "Associations", tableAssociation.gateway),
			kind.Blocks(ref.InternetGatewayAttachment, "Associations", "{a} routes the traffic of {b}", tableAssociation.gateway,
				kind.Code(kind.DependencyViolation))),
	),
	Delete: kind.Do((*ec2.Client).DisassociateRouteTable, func(a tableAssociation) *ec2.DisassociateRouteTableInput {
		return &ec2.DisassociateRouteTableInput{AssociationId: a.RouteTableAssociationId}
	}),
	Restore: kind.Restore[tableAssociation]{Calls: kind.Make((*ec2.Client).AssociateRouteTable,
		func(_ *kind.Job, a tableAssociation) *ec2.AssociateRouteTableInput {
			return &ec2.AssociateRouteTableInput{RouteTableId: a.RouteTableId, SubnetId: a.SubnetId, GatewayId: a.GatewayId}
		},
		func(a *tableAssociation, out *ec2.AssociateRouteTableOutput) {
			a.RouteTableAssociationId = out.AssociationId
		})},
})
