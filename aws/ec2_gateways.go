package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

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
