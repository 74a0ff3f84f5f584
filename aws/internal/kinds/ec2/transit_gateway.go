package ec2

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = kind.Register(kind.Spec[types.TransitGateway]{
	Kind:  graph.Kind{Name: "transit-gateway", Noun: "transit gateway", Indexed: true, Wait: 2 * time.Minute},
	Known: kind.Known{IDs: "tgw", ARNs: "ec2:transit-gateway", Terraform: "aws_ec2_transit_gateway", Stack: "AWS::EC2::TransitGateway"},
	List:  kind.List[types.TransitGateway]((*ec2.Client).DescribeTransitGateways, &ec2.DescribeTransitGatewaysInput{MaxResults: page}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g types.TransitGateway) {
		d.Is(g.TransitGatewayId, "ec2", "transit-gateway/")
		d.Created = val.Of(g.CreationTime)
		d.Owner(g.OwnerId)
		d.State(string(g.State), "deleted", "deleting")
		// The owning account sees the attachments of every account, so having none proves that the gateway is unused.
		d.Orphan("nothing is attached to it")
	},
	Price: kind.Free[types.TransitGateway],
	Links: kind.NoLinks[types.TransitGateway](),
	Delete: kind.Do((*ec2.Client).DeleteTransitGateway, func(g types.TransitGateway) *ec2.DeleteTransitGatewayInput {
		return &ec2.DeleteTransitGatewayInput{TransitGatewayId: g.TransitGatewayId}
	}),
	Watch: "ec2 describe-transit-gateways --transit-gateway-ids {id} --query TransitGateways[?State!='deleted'].TransitGatewayId",
})

type transitTable = types.TransitGatewayRouteTable

func isDefaultTable(t transitTable) bool {
	return val.Of(t.DefaultAssociationRouteTable) || val.Of(t.DefaultPropagationRouteTable)
}

func gatewayOfTable(t transitTable) []string { return val.Strs(t.TransitGatewayId) }

var _ = kind.Register(kind.Spec[transitTable]{
	Kind: graph.Kind{Name: "transit-gateway-route-table", Noun: "transit gateway route table", Indexed: true, Wait: time.Minute,
		Plumbing: true},
	Known: kind.Known{IDs: "tgw-rtb", ARNs: "ec2:transit-gateway-route-table", Terraform: "aws_ec2_transit_gateway_route_table",
		Stack: "AWS::EC2::TransitGatewayRouteTable"},
	List: kind.List[transitTable]((*ec2.Client).DescribeTransitGatewayRouteTables,
		&ec2.DescribeTransitGatewayRouteTablesInput{MaxResults: page}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, t transitTable) {
		d.Is(t.TransitGatewayRouteTableId, "ec2", "transit-gateway-route-table/")
		d.Created, d.Default = val.Of(t.CreationTime), isDefaultTable(t)
		d.State(string(t.State), "deleted", "deleting")
		if !d.Default {
			d.Orphan("no attachment is associated with it")
		}
	},
	Price: kind.Free[transitTable],
	Links: kind.All(
		kind.When(isDefaultTable, kind.GoesWith(ref.TransitGateway, "TransitGatewayId", 0, gatewayOfTable)),
		kind.When(func(t transitTable) bool { return !isDefaultTable(t) },
			kind.Blocks(ref.TransitGateway, "TransitGatewayId", "{a} is in {b}", gatewayOfTable, kind.Code(incorrectState))),
	),
	Delete: kind.Do((*ec2.Client).DeleteTransitGatewayRouteTable, func(t transitTable) *ec2.DeleteTransitGatewayRouteTableInput {
		return &ec2.DeleteTransitGatewayRouteTableInput{TransitGatewayRouteTableId: t.TransitGatewayRouteTableId}
	}),
	Watch: "ec2 describe-transit-gateway-route-tables --transit-gateway-route-table-ids {id} " +
		"--query TransitGatewayRouteTables[?State!='deleted'].TransitGatewayRouteTableId",
})
