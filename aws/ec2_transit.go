package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

const incorrectState = "IncorrectState"

// gatewayIn names the attachment of a transit or VPN gateway to a VPC.
func gatewayIn(gateway, vpc string) string { return gateway + ":" + vpc }

var _ = register(kind[types.TransitGateway]{
	Kind: graph.Kind{Name: "transit-gateway", Noun: "transit gateway", Indexed: true, Wait: 2 * time.Minute},
	List: list[types.TransitGateway]((*ec2.Client).DescribeTransitGateways, &ec2.DescribeTransitGatewaysInput{MaxResults: ec2Page}),
	Describe: func(d *draft, g types.TransitGateway) {
		d.is(g.TransitGatewayId, "ec2", "transit-gateway/")
		d.Created = val(g.CreationTime)
		d.owner(g.OwnerId)
		d.state(string(g.State), "deleted", "deleting")
		d.idle("nothing is attached to it")
	},
	Delete: writes(do((*ec2.Client).DeleteTransitGateway, func(g types.TransitGateway) *ec2.DeleteTransitGatewayInput {
		return &ec2.DeleteTransitGatewayInput{TransitGatewayId: g.TransitGatewayId}
	})),
	Watch: "ec2 describe-transit-gateways --transit-gateway-ids {id} --query TransitGateways[?State!='deleted'].TransitGatewayId",
})

type transitAttachment struct {
	types.TransitGatewayAttachment
	SubnetIds []string
}

func (a transitAttachment) of(sort types.TransitGatewayAttachmentResourceType) bool {
	return a.ResourceType == sort
}

// Peering attachments go by two names.
func (a transitAttachment) peers() bool {
	return a.of(types.TransitGatewayAttachmentResourceTypePeering) || a.of(types.TransitGatewayAttachmentResourceTypeTgwPeering)
}

var (
	transitAttachments    = list[types.TransitGatewayAttachment]((*ec2.Client).DescribeTransitGatewayAttachments, &ec2.DescribeTransitGatewayAttachmentsInput{MaxResults: ec2Page})
	transitVPCAttachments = list[types.TransitGatewayVpcAttachment]((*ec2.Client).DescribeTransitGatewayVpcAttachments, &ec2.DescribeTransitGatewayVpcAttachmentsInput{MaxResults: ec2Page})
)

var _ = register(kind[transitAttachment]{
	Kind: graph.Kind{Name: "transit-gateway-attachment", Noun: "transit gateway attachment", Indexed: true, Interfaces: true, Wait: 2 * time.Minute,
		Touches: words("transit-gateway transit-gateway-route-table transit-gateway-attachment vpc subnet vpn-connection")},
	Within: words("vpn-connection"),
	List: join(transitAttachments, transitVPCAttachments, func(all []types.TransitGatewayAttachment, inVPCs []types.TransitGatewayVpcAttachment) []transitAttachment {
		subnets := map[string][]string{}
		for _, a := range inVPCs {
			subnets[str(a.TransitGatewayAttachmentId)] = a.SubnetIds
		}
		return mapped(all, func(a types.TransitGatewayAttachment) transitAttachment {
			return transitAttachment{a, subnets[str(a.TransitGatewayAttachmentId)]}
		})
	}),
	Find: filtered("transit-gateway-attachment-id", func(a transitAttachment) *string { return a.TransitGatewayAttachmentId },
		transitAttachments.origin, transitVPCAttachments.origin),
	Describe: func(d *draft, a transitAttachment) {
		d.is(a.TransitGatewayAttachmentId, "ec2", "transit-gateway-attachment/")
		d.Created, d.Monthly = val(a.CreationTime), priceTransitAttachment
		d.state(string(a.State), "deleted failed rejected", "deleting failing rejecting")
		gateway, attached := str(a.TransitGatewayId), str(a.ResourceId)
		d.blocks("transit-gateway", "{a} joins "+attached+" to {b}", "TransitGatewayId", gateway).code(incorrectState)
		d.blocks("transit-gateway-route-table", "{a} takes its routes from {b}", "Association", str(val(a.Association).TransitGatewayRouteTableId)).code(incorrectState).guard()
		switch {
		case a.of(types.TransitGatewayAttachmentResourceTypeVpc):
			d.owner(a.ResourceOwnerId)
			d.alias(gatewayIn(gateway, attached))
			d.inVPC(a.ResourceId, false)
			d.inNetwork("SubnetIds", a.SubnetIds, nil)
		case a.of(types.TransitGatewayAttachmentResourceTypeVpn):
			d.goesWith("vpn-connection", time.Minute, "ResourceId", attached)
		case a.of(types.TransitGatewayAttachmentResourceTypeConnect):
			d.owner(a.ResourceOwnerId)
			d.blocks("transit-gateway-attachment", "{a} runs over {b}", "ResourceId", attached).code(incorrectState)
		case a.peers():
			d.Breaks = "it would cut off transit gateway " + attached + " of account " + str(a.ResourceOwnerId)
		default:
			d.heldBy(attached, string(a.ResourceType), "it belongs to "+string(a.ResourceType)+" "+attached+", which unsnarl cannot delete; remove it there")
		}
	},
	Delete: writes(
		do((*ec2.Client).DeleteTransitGatewayVpcAttachment, func(a transitAttachment) *ec2.DeleteTransitGatewayVpcAttachmentInput {
			return when(a.of(types.TransitGatewayAttachmentResourceTypeVpc), ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: a.TransitGatewayAttachmentId})
		}),
		do((*ec2.Client).DeleteTransitGatewayPeeringAttachment, func(a transitAttachment) *ec2.DeleteTransitGatewayPeeringAttachmentInput {
			return when(a.peers(), ec2.DeleteTransitGatewayPeeringAttachmentInput{TransitGatewayAttachmentId: a.TransitGatewayAttachmentId})
		}),
		do((*ec2.Client).DeleteTransitGatewayConnect, func(a transitAttachment) *ec2.DeleteTransitGatewayConnectInput {
			return when(a.of(types.TransitGatewayAttachmentResourceTypeConnect), ec2.DeleteTransitGatewayConnectInput{TransitGatewayAttachmentId: a.TransitGatewayAttachmentId})
		})),
	Watch: "ec2 describe-transit-gateway-attachments --transit-gateway-attachment-ids {id} --query TransitGatewayAttachments[?State!='deleted'].TransitGatewayAttachmentId",
})

var _ = register(kind[types.TransitGatewayRouteTable]{
	Kind:   graph.Kind{Name: "transit-gateway-route-table", Noun: "transit gateway route table", Indexed: true, Wait: time.Minute, Touches: words("transit-gateway")},
	Within: words("transit-gateway"),
	List:   list[types.TransitGatewayRouteTable]((*ec2.Client).DescribeTransitGatewayRouteTables, &ec2.DescribeTransitGatewayRouteTablesInput{MaxResults: ec2Page}),
	Describe: func(d *draft, t types.TransitGatewayRouteTable) {
		d.is(t.TransitGatewayRouteTableId, "ec2", "transit-gateway-route-table/")
		d.Created = val(t.CreationTime)
		d.state(string(t.State), "deleted", "deleting")
		if d.Default = val(t.DefaultAssociationRouteTable) || val(t.DefaultPropagationRouteTable); d.Default {
			d.goesWith("transit-gateway", 0, "TransitGatewayId", str(t.TransitGatewayId))
			return
		}
		d.idle("no attachment is associated with it")
		d.blocks("transit-gateway", "{a} is in {b}", "TransitGatewayId", str(t.TransitGatewayId)).code(incorrectState)
	},
	Delete: writes(do((*ec2.Client).DeleteTransitGatewayRouteTable, func(t types.TransitGatewayRouteTable) *ec2.DeleteTransitGatewayRouteTableInput {
		return &ec2.DeleteTransitGatewayRouteTableInput{TransitGatewayRouteTableId: t.TransitGatewayRouteTableId}
	})),
	Watch: "ec2 describe-transit-gateway-route-tables --transit-gateway-route-table-ids {id} --query TransitGatewayRouteTables[?State!='deleted'].TransitGatewayRouteTableId",
})
