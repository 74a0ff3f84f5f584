package ec2

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var internetGateways = kind.List[types.InternetGateway]((*ec2.Client).DescribeInternetGateways,
	&ec2.DescribeInternetGatewaysInput{MaxResults: page})

func vpcsOf(attachments []types.InternetGatewayAttachment) []string {
	return val.Map(attachments, func(a types.InternetGatewayAttachment) string { return val.Str(a.VpcId) })
}

var _ = kind.Register(kind.Spec[types.InternetGateway]{
	Kind:  graph.Kind{Name: "internet-gateway", Noun: "internet gateway", Indexed: true, Plumbing: true, Differs: []string{"Attachments"}},
	Known: kind.Known{IDs: "igw", ARNs: "ec2:internet-gateway", Terraform: "aws_internet_gateway", Stack: "AWS::EC2::InternetGateway"},
	List:  internetGateways,
	Find:  kind.Filtered("internet-gateway-id", func(g types.InternetGateway) *string { return g.InternetGatewayId }, internetGateways.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g types.InternetGateway) {
		d.Is(g.InternetGatewayId, "ec2", "internet-gateway/")
		d.Owner(g.OwnerId)
		d.VPC = cmp.Or(vpcsOf(g.Attachments)...)
		d.Waste("it is attached to no VPC", "someone may have detached it only for a while")
	},
	Price: kind.Free[types.InternetGateway],
	// Only the attachment really blocks the VPC. This loose link puts the gateway under the VPC too, since it is useless once detached.
	Links: kind.Blocks(ref.VPC, "Attachments", "{a} is attached to {b}",
		func(g types.InternetGateway) []string { return vpcsOf(g.Attachments) }, kind.Loose),
	Delete: kind.Do((*ec2.Client).DeleteInternetGateway, func(g types.InternetGateway) *ec2.DeleteInternetGatewayInput {
		return &ec2.DeleteInternetGatewayInput{InternetGatewayId: g.InternetGatewayId}
	}),
	Restore: kind.Restore[types.InternetGateway]{Calls: kind.Make((*ec2.Client).CreateInternetGateway,
		func(*kind.Job, types.InternetGateway) *ec2.CreateInternetGatewayInput {
			return &ec2.CreateInternetGatewayInput{}
		},
		func(g *types.InternetGateway, out *ec2.CreateInternetGatewayOutput) {
			g.InternetGatewayId = val.Of(out.InternetGateway).InternetGatewayId
		})},
})

type gatewayAttachment struct {
	types.InternetGatewayAttachment
	InternetGatewayId *string
	inbound
}

func (a gatewayAttachment) vpc() []string { return val.Strs(a.VpcId) }

var _ = kind.Register(kind.Spec[gatewayAttachment]{
	Kind: graph.Kind{Name: "internet-gateway-attachment", Noun: "gateway attachment", Verb: "detach", Attachment: true, Plumbing: true,
		KeepsID: true,
		Differs: []string{"InboundRoutes"}},
	Known: kind.Known{Terraform: "aws_internet_gateway_attachment", Stack: "AWS::EC2::VPCGatewayAttachment"},
	List: kind.Expand(internetGateways, func(g types.InternetGateway) []gatewayAttachment {
		return val.Map(g.Attachments, func(a types.InternetGatewayAttachment) gatewayAttachment {
			return gatewayAttachment{InternetGatewayAttachment: a, InternetGatewayId: g.InternetGatewayId}
		})
	}),
	Find: kind.Filtered("internet-gateway-id", func(a gatewayAttachment) *string { return a.InternetGatewayId }, internetGateways.Origin),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, a gatewayAttachment) {
		gateway := val.Str(a.InternetGatewayId)
		d.ID, d.Name, d.VPC = gatewayIn(gateway, val.Str(a.VpcId)), "of "+gateway, val.Str(a.VpcId)
		d.State(string(a.State), "detached", "detaching")
		d.Alias(ref.GatewayOf(d.VPC))
	},
	Price: kind.Free[gatewayAttachment],
	Links: kind.All(
		kind.PartOf(ref.VPC, "Attachments", gatewayAttachment.vpc),
		kind.Saying(kind.Blocks(ref.VPC, "Attachments", "", gatewayAttachment.vpc, kind.Code(kind.DependencyViolation)),
			func(a gatewayAttachment) string {
				return "internet gateway " + val.Str(a.InternetGatewayId) + " is attached to {b}"
			}),
		kind.Saying(kind.Blocks(ref.InternetGateway, "Attachments", "",
			func(a gatewayAttachment) []string { return val.Strs(a.InternetGatewayId) }, kind.Code(kind.DependencyViolation)),
			func(a gatewayAttachment) string { return "{b} is attached to " + val.Str(a.VpcId) }),
	),
	Delete: kind.Do((*ec2.Client).DetachInternetGateway, func(a gatewayAttachment) *ec2.DetachInternetGatewayInput {
		return &ec2.DetachInternetGatewayInput{InternetGatewayId: a.InternetGatewayId, VpcId: a.VpcId}
	}),
	Restore: kind.Restore[gatewayAttachment]{
		Needs: kind.NewDetail(func(l *kind.Look, a *gatewayAttachment) error { return a.read(l, a.InternetGatewayId, a.vpc()...) }, readRoutes),
		Calls: kind.Writes(
			kind.Do((*ec2.Client).AttachInternetGateway, func(a gatewayAttachment) *ec2.AttachInternetGatewayInput {
				return &ec2.AttachInternetGatewayInput{InternetGatewayId: a.InternetGatewayId, VpcId: a.VpcId}
			}),
			kind.NewWrite(func(j *kind.Job, a *gatewayAttachment) error {
				return a.repoint(j, ec2.ReplaceRouteInput{GatewayId: a.InternetGatewayId}, a.vpc()...)
			}, nil, readRoutes, replaceRoute),
		),
	},
})

type egressGateway struct {
	types.EgressOnlyInternetGateway
	inbound
}

var egressGateways = kind.List[types.EgressOnlyInternetGateway]((*ec2.Client).DescribeEgressOnlyInternetGateways,
	&ec2.DescribeEgressOnlyInternetGatewaysInput{MaxResults: new(int32(255))})

var _ = kind.Register(kind.Spec[egressGateway]{
	Kind: graph.Kind{Name: "egress-only-gateway", Noun: "egress-only gateway", Indexed: true, Plumbing: true,
		Differs: []string{"InboundRoutes"}},
	Known: kind.Known{IDs: "eigw", ARNs: "ec2:egress-only-internet-gateway", Terraform: "aws_egress_only_internet_gateway",
		Stack: "AWS::EC2::EgressOnlyInternetGateway"},
	List: kind.Convert(egressGateways, func(g types.EgressOnlyInternetGateway) egressGateway {
		return egressGateway{EgressOnlyInternetGateway: g}
	}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g egressGateway) {
		d.Is(g.EgressOnlyInternetGatewayId, "ec2", "egress-only-internet-gateway/")
		d.VPC = cmp.Or(vpcsOf(g.Attachments)...)
		d.Orphan("no route leads to it")
	},
	Price: kind.Free[egressGateway],
	Links: inVPC(func(g egressGateway) []string { return vpcsOf(g.Attachments) }),
	Delete: kind.Do((*ec2.Client).DeleteEgressOnlyInternetGateway, func(g egressGateway) *ec2.DeleteEgressOnlyInternetGatewayInput {
		return &ec2.DeleteEgressOnlyInternetGatewayInput{EgressOnlyInternetGatewayId: g.EgressOnlyInternetGatewayId}
	}),
	Restore: kind.Restore[egressGateway]{
		Needs: kind.NewDetail(func(l *kind.Look, g *egressGateway) error {
			return g.read(l, g.EgressOnlyInternetGatewayId, vpcsOf(g.Attachments)...)
		}, readRoutes),
		Calls: kind.Writes(
			kind.Make((*ec2.Client).CreateEgressOnlyInternetGateway,
				func(_ *kind.Job, g egressGateway) *ec2.CreateEgressOnlyInternetGatewayInput {
					return &ec2.CreateEgressOnlyInternetGatewayInput{VpcId: new(cmp.Or(vpcsOf(g.Attachments)...))}
				},
				func(g *egressGateway, out *ec2.CreateEgressOnlyInternetGatewayOutput) {
					g.EgressOnlyInternetGatewayId = val.Of(out.EgressOnlyInternetGateway).EgressOnlyInternetGatewayId
				}),
			kind.NewWrite(func(j *kind.Job, g *egressGateway) error {
				return g.repoint(j, ec2.ReplaceRouteInput{EgressOnlyInternetGatewayId: g.EgressOnlyInternetGatewayId}, vpcsOf(g.Attachments)...)
			}, nil, readRoutes, replaceRoute),
		),
	},
})
