package ec2

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type transitAttachment struct {
	types.TransitGatewayAttachment
	SubnetIds []string
}

var (
	transitAttachments = kind.List[types.TransitGatewayAttachment]((*ec2.Client).DescribeTransitGatewayAttachments,
		&ec2.DescribeTransitGatewayAttachmentsInput{MaxResults: page})
	transitVPCAttachments = kind.List[types.TransitGatewayVpcAttachment]((*ec2.Client).DescribeTransitGatewayVpcAttachments,
		&ec2.DescribeTransitGatewayVpcAttachmentsInput{MaxResults: page})
)

var _ = kind.Register(kind.Spec[transitAttachment]{
	Kind: graph.Kind{Name: "transit-gateway-attachment", Noun: "transit gateway attachment", Indexed: true, Wait: 2 * time.Minute},
	Known: kind.Known{IDs: "tgw-attach", ARNs: "ec2:transit-gateway-attachment",
		Terraform: "aws_ec2_transit_gateway_vpc_attachment aws_ec2_transit_gateway_peering_attachment aws_ec2_transit_gateway_connect",
		Stack: "AWS::EC2::TransitGatewayAttachment AWS::EC2::TransitGatewayVpcAttachment " +
			"AWS::EC2::TransitGatewayPeeringAttachment AWS::EC2::TransitGatewayConnect"},
	List: kind.Join(transitAttachments, transitVPCAttachments, withSubnets),
	Find: kind.Filtered("transit-gateway-attachment-id", func(a transitAttachment) *string { return a.TransitGatewayAttachmentId },
		transitAttachments.Origin, transitVPCAttachments.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, a transitAttachment) {
		d.Is(a.TransitGatewayAttachmentId, "ec2", "transit-gateway-attachment/")
		d.Created = val.Of(a.CreationTime)
		d.State(string(a.State), "deleted failed rejected", "deleting failing rejecting")
		attached, sort := val.Str(a.ResourceId), string(a.ResourceType)
		d.Fact("type", sort)
		d.Fact("attached_to", attached)
		switch {
		case a.ofVPC():
			d.VPC = attached
			d.Owner(a.ResourceOwnerId)
			d.Alias(gatewayIn(val.Str(a.TransitGatewayId), attached))
		case a.connects():
			d.Owner(a.ResourceOwnerId)
		case a.peers():
			d.Breaks = "it would cut off transit gateway " + attached + " of account " + val.Str(a.ResourceOwnerId)
		case !a.ofVPN():
			d.HeldBy(attached, sort, "it belongs to "+sort+" "+attached+", which unsnarl cannot delete", a.detachByHand())
		}
	},
	Price:  kind.Flat[transitAttachment](priceTransitAttachment),
	Billed: kind.Billed(kind.Hours("TransitGateway-Hours", ""), kind.Traffic("TransitGateway-Bytes")),
	Links: kind.All(
		kind.Saying(kind.Blocks(ref.TransitGateway, "TransitGatewayId", "",
			func(a transitAttachment) []string { return val.Strs(a.TransitGatewayId) }, kind.Code(incorrectState)),
			func(a transitAttachment) string { return "{a} joins " + val.Str(a.ResourceId) + " to {b}" }),
		kind.Blocks(ref.TransitGatewayRouteTable, "Association", "{a} takes its routes from {b}",
			func(a transitAttachment) []string { return val.Strs(val.Of(a.Association).TransitGatewayRouteTableId) },
			kind.Code(incorrectState), kind.Boundary),
		kind.When(transitAttachment.ofVPC,
			inVPC(transitAttachment.attached),
			kind.Blocks(ref.Subnet, "SubnetIds", "{a} is in {b}", func(a transitAttachment) []string { return a.SubnetIds },
				kind.Code(kind.DependencyViolation))),
		kind.When(transitAttachment.ofVPN, kind.GoesWith(ref.VPNConnection, "ResourceId", time.Minute, transitAttachment.attached)),
		kind.When(transitAttachment.connects,
			kind.Blocks(ref.TransitGatewayAttachment, "ResourceId", "{a} runs over {b}", transitAttachment.attached, kind.Code(incorrectState))),
	),
	Makes: kind.Makes(`^Network Interface for Transit Gateway Attachment (tgw-attach-\w+)`, atOnce),
	Activity: func(r *graph.Resource, a transitAttachment) kind.Gauge {
		dimensions := map[string]string{"TransitGateway": val.Str(a.TransitGatewayId), "TransitGatewayAttachment": r.ID}
		return kind.Gauge{Namespace: "AWS/TransitGateway", Dimensions: dimensions, Metrics: []kind.Metric{
			{Name: "BytesIn", Noun: "byte"},
			{Name: "BytesOut", Noun: "byte"},
		}}
	},
	Delete: kind.Writes(
		kind.Do((*ec2.Client).DeleteTransitGatewayVpcAttachment, func(a transitAttachment) *ec2.DeleteTransitGatewayVpcAttachmentInput {
			return val.When(a.ofVPC(), ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: a.TransitGatewayAttachmentId})
		}),
		kind.Do((*ec2.Client).DeleteTransitGatewayPeeringAttachment, func(a transitAttachment) *ec2.DeleteTransitGatewayPeeringAttachmentInput {
			return val.When(a.peers(), ec2.DeleteTransitGatewayPeeringAttachmentInput{
				TransitGatewayAttachmentId: a.TransitGatewayAttachmentId,
			})
		}),
		kind.Do((*ec2.Client).DeleteTransitGatewayConnect, func(a transitAttachment) *ec2.DeleteTransitGatewayConnectInput {
			return val.When(a.connects(), ec2.DeleteTransitGatewayConnectInput{TransitGatewayAttachmentId: a.TransitGatewayAttachmentId})
		}),
	),
	Mend: oneCall[transitAttachment](),
	Watch: "ec2 describe-transit-gateway-attachments --transit-gateway-attachment-ids {id} " +
		"--query TransitGatewayAttachments[?State!='deleted'].TransitGatewayAttachmentId",
})

func withSubnets(all []types.TransitGatewayAttachment, inVPCs []types.TransitGatewayVpcAttachment) []transitAttachment {
	byID := val.Index(inVPCs, func(a types.TransitGatewayVpcAttachment) *string { return a.TransitGatewayAttachmentId })
	return val.Map(all, func(a types.TransitGatewayAttachment) transitAttachment {
		return transitAttachment{a, byID[val.Str(a.TransitGatewayAttachmentId)].SubnetIds}
	})
}

func (a transitAttachment) attached() []string { return val.Strs(a.ResourceId) }
func (a transitAttachment) ofVPC() bool {
	return a.ResourceType == types.TransitGatewayAttachmentResourceTypeVpc
}
func (a transitAttachment) ofVPN() bool {
	return a.ResourceType == types.TransitGatewayAttachmentResourceTypeVpn
}
func (a transitAttachment) connects() bool {
	return a.ResourceType == types.TransitGatewayAttachmentResourceTypeConnect
}

// peers reports whether this is a peering attachment, for which AWS has two type names.
func (a transitAttachment) peers() bool {
	return a.ResourceType == types.TransitGatewayAttachmentResourceTypePeering ||
		a.ResourceType == types.TransitGatewayAttachmentResourceTypeTgwPeering
}

type connectPeer = types.TransitGatewayConnectPeer

var _ = kind.Register(kind.Spec[connectPeer]{
	Kind: graph.Kind{Name: "transit-connect-peer", Noun: "Connect peer", Wait: 2 * time.Minute, Plumbing: true},
	Known: kind.Known{IDs: "tgw-connect-peer", ARNs: "ec2:transit-gateway-connect-peer", Terraform: "aws_ec2_transit_gateway_connect_peer",
		Stack: "AWS::EC2::TransitGatewayConnectPeer"},
	List: kind.Each(transitAttachments, (*ec2.Client).DescribeTransitGatewayConnectPeers,
		func(a types.TransitGatewayAttachment) *ec2.DescribeTransitGatewayConnectPeersInput {
			in := ec2.DescribeTransitGatewayConnectPeersInput{Filters: filter("transit-gateway-attachment-id",
				val.Str(a.TransitGatewayAttachmentId))}
			return val.When(a.ResourceType == types.TransitGatewayAttachmentResourceTypeConnect, in)
		},
		func(_ types.TransitGatewayAttachment, out *ec2.DescribeTransitGatewayConnectPeersOutput) []connectPeer {
			return out.TransitGatewayConnectPeers
		}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, p connectPeer) {
		d.Is(p.TransitGatewayConnectPeerId, "ec2", "transit-gateway-connect-peer/")
		d.Created = val.Of(p.CreationTime)
		d.State(string(p.State), "deleted", "deleting")
		config := val.Of(p.ConnectPeerConfiguration)
		up := func(b types.TransitGatewayAttachmentBgpConfiguration) bool { return b.BgpStatus == types.BgpStatusUp }
		if slices.ContainsFunc(config.BgpConfigurations, up) {
			d.Breaks = "its BGP session is up, so it would cut off the network behind " + val.Str(config.PeerAddress)
		}
	},
	Price: kind.Free[connectPeer],
	Links: kind.Blocks(ref.TransitGatewayAttachment, "TransitGatewayAttachmentId", "{a} runs over {b}",
		func(p connectPeer) []string { return val.Strs(p.TransitGatewayAttachmentId) }, kind.Code(incorrectState)),
	Delete: kind.Do((*ec2.Client).DeleteTransitGatewayConnectPeer, func(p connectPeer) *ec2.DeleteTransitGatewayConnectPeerInput {
		return &ec2.DeleteTransitGatewayConnectPeerInput{TransitGatewayConnectPeerId: p.TransitGatewayConnectPeerId}
	}),
	Watch: "ec2 describe-transit-gateway-connect-peers --transit-gateway-connect-peer-ids {id} " +
		"--query TransitGatewayConnectPeers[?State!='deleted'].TransitGatewayConnectPeerId",
})

// detachByHand says how to remove an attachment that another service has made.
func (a transitAttachment) detachByHand() kind.WayOut {
	if a.ResourceType != types.TransitGatewayAttachmentResourceTypeDirectConnectGateway {
		return kind.ByHand("delete that, or detach it from the transit gateway, in account " + val.Str(a.ResourceOwnerId))
	}
	list := kind.Words("directconnect", "describe-direct-connect-gateway-associations", "--associated-gateway-id", val.Str(a.TransitGatewayId),
		"--direct-connect-gateway-id", val.Str(a.ResourceId))
	return kind.Run("end the association, which cuts off the networks behind it", kind.ForEach(list,
		"directConnectGatewayAssociations[].associationId",
		kind.Words("directconnect", "delete-direct-connect-gateway-association"), "--association-id")).Taking(30 * time.Minute)
}
