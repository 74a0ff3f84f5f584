package ec2

import (
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var vpnGateways = kind.List[types.VpnGateway]((*ec2.Client).DescribeVpnGateways, &ec2.DescribeVpnGatewaysInput{})

// A VPN gateway is not in its VPC's subtree: it can be attached to another VPC, with its connections and their keys intact.
var _ = kind.Register(kind.Spec[types.VpnGateway]{
	Kind: graph.Kind{Name: "vpn-gateway", Noun: "VPN gateway", Indexed: true, Deadline: 10 * time.Minute, Plumbing: true,
		Differs: []string{"VpcAttachments"}},
	Known: kind.Known{IDs: "vgw", ARNs: "ec2:vpn-gateway", Terraform: "aws_vpn_gateway", Stack: "AWS::EC2::VPNGateway"},
	List:  vpnGateways,
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g types.VpnGateway) {
		d.Is(g.VpnGatewayId, "ec2", "vpn-gateway/")
		d.State(string(g.State), "deleted", "deleting")
		d.Suspect("it has no VPC and no VPN connection", "a Direct Connect interface may end at it")
	},
	Price: kind.Free[types.VpnGateway],
	Links: kind.NoLinks[types.VpnGateway](),
	Delete: kind.Do((*ec2.Client).DeleteVpnGateway, func(g types.VpnGateway) *ec2.DeleteVpnGatewayInput {
		return &ec2.DeleteVpnGatewayInput{VpnGatewayId: g.VpnGatewayId}
	}),
	Restore: kind.Restore[types.VpnGateway]{Calls: kind.Make((*ec2.Client).CreateVpnGateway,
		func(_ *kind.Job, g types.VpnGateway) *ec2.CreateVpnGatewayInput {
			return &ec2.CreateVpnGatewayInput{Type: g.Type, AmazonSideAsn: g.AmazonSideAsn, AvailabilityZone: g.AvailabilityZone}
		},
		func(g *types.VpnGateway, out *ec2.CreateVpnGatewayOutput) {
			g.VpnGatewayId = val.Of(out.VpnGateway).VpnGatewayId
		})},
	Watch: "ec2 describe-vpn-gateways --vpn-gateway-ids {id} --query VpnGateways[?State!='deleted'].VpnGatewayId",
})

type vpnAttachment struct {
	types.VpcAttachment
	VpnGatewayId *string
	inbound
	PropagatesTo []string // the route tables that learn its routes
}

func (a vpnAttachment) vpc() []string { return val.Strs(a.VpcId) }

// vpcBehind is an alias of a VPN gateway's attachment, for links from resources that know the gateway's id but not the VPC's.
func vpcBehind(gateway string) string { return "VPC behind " + gateway }

var _ = kind.Register(kind.Spec[vpnAttachment]{
	Kind: graph.Kind{Name: "vpn-gateway-attachment", Noun: "VPN gateway attachment", Verb: "detach", Attachment: true,
		Wait: time.Minute, Deadline: 30 * time.Minute, Plumbing: true, KeepsID: true, Differs: []string{"InboundRoutes", "PropagatesTo"}},
	Known: kind.Known{Terraform: "aws_vpn_gateway_attachment"},
	List: kind.Expand(vpnGateways, func(g types.VpnGateway) []vpnAttachment {
		return val.Map(g.VpcAttachments, func(a types.VpcAttachment) vpnAttachment {
			return vpnAttachment{VpcAttachment: a, VpnGatewayId: g.VpnGatewayId}
		})
	}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, a vpnAttachment) {
		gateway := val.Str(a.VpnGatewayId)
		d.ID, d.Name, d.VPC = gatewayIn(gateway, val.Str(a.VpcId)), "of "+gateway, val.Str(a.VpcId)
		d.State(string(a.State), "detached", "detaching")
		d.Alias(vpcBehind(gateway))
	},
	Price: kind.Free[vpnAttachment],
	Links: kind.All(
		kind.PartOf(ref.VPC, "VpcAttachments", vpnAttachment.vpc),
		kind.Saying(kind.Blocks(ref.VPC, "VpcAttachments", "", vpnAttachment.vpc, kind.Code(kind.DependencyViolation)),
			func(a vpnAttachment) string { return "VPN gateway " + val.Str(a.VpnGatewayId) + " is attached to {b}" }),
		kind.Saying(kind.Blocks(ref.VPNGateway, "VpcAttachments", "", func(a vpnAttachment) []string { return val.Strs(a.VpnGatewayId) },
			kind.Code(incorrectState)),
			func(a vpnAttachment) string { return "{b} is attached to " + val.Str(a.VpcId) }),
	),
	Delete: kind.Do((*ec2.Client).DetachVpnGateway, func(a vpnAttachment) *ec2.DetachVpnGatewayInput {
		return &ec2.DetachVpnGatewayInput{VpnGatewayId: a.VpnGatewayId, VpcId: a.VpcId}
	}),
	Restore: kind.Restore[vpnAttachment]{Needs: kind.NewDetail(readVPNRoutes, readRoutes), Calls: kind.Writes(
		kind.Do((*ec2.Client).AttachVpnGateway, func(a vpnAttachment) *ec2.AttachVpnGatewayInput {
			return &ec2.AttachVpnGatewayInput{VpnGatewayId: a.VpnGatewayId, VpcId: a.VpcId}
		}),
		// A route cannot target the gateway until the gateway is attached.
		kind.Await(kind.Wait{For: "it to be attached", Patience: 15 * time.Minute}, (*ec2.Client).DescribeVpnGateways,
			func(_ *kind.Job, a vpnAttachment) *ec2.DescribeVpnGatewaysInput {
				return &ec2.DescribeVpnGatewaysInput{VpnGatewayIds: val.One(a.VpnGatewayId)}
			},
			func(_ *vpnAttachment, out *ec2.DescribeVpnGatewaysOutput) (bool, error) {
				attachments := val.Flat(out.VpnGateways, func(g types.VpnGateway) []types.VpcAttachment { return g.VpcAttachments })
				return slices.ContainsFunc(attachments, func(now types.VpcAttachment) bool { return now.State == types.AttachmentStatusAttached }), nil
			}),
		kind.NewWrite(routeToVPNAgain, nil, readRoutes, replaceRoute, api.For((*ec2.Client).EnableVgwRoutePropagation)),
	)},
	Watch: "ec2 describe-vpn-gateways --vpn-gateway-ids {VpnGatewayId} --query VpnGateways[].VpcAttachments[?State!='detached'][].VpcId",
})

func (a vpnAttachment) feeds(t types.RouteTable) bool {
	return slices.ContainsFunc(t.PropagatingVgws, func(g types.PropagatingVgw) bool { return val.Str(g.GatewayId) == val.Str(a.VpnGatewayId) })
}

func readVPNRoutes(l *kind.Look, a *vpnAttachment) error {
	tables, err := kind.FetchWhere(l, routeTables, "vpc-id", a.vpc())
	if err != nil {
		return err
	}
	a.PropagatesTo = val.Map(val.Where(tables, a.feeds), func(t types.RouteTable) string { return val.Str(t.RouteTableId) })
	return a.read(l, a.VpnGatewayId, a.vpc()...)
}

// routeToVPNAgain repairs the route tables that were not deleted. A restored table adds its routes itself.
func routeToVPNAgain(j *kind.Job, a *vpnAttachment) error {
	tables, err := kind.FetchWhere(kind.NewLook(j.Ctx, j.Site, nil), routeTables, "route-table-id", a.PropagatesTo)
	for _, t := range tables {
		if err == nil && slices.Contains(a.PropagatesTo, val.Str(t.RouteTableId)) && !a.feeds(t) {
			in := &ec2.EnableVgwRoutePropagationInput{RouteTableId: t.RouteTableId, GatewayId: a.VpnGatewayId}
			err = send(j, (*ec2.Client).EnableVgwRoutePropagation, in)
		}
	}
	if err != nil {
		return err
	}
	return a.repoint(j, ec2.ReplaceRouteInput{GatewayId: a.VpnGatewayId}, a.vpc()...)
}

// tunnelsDownFor is longer than any outage or maintenance.
const tunnelsDownFor = 30 * 24 * time.Hour

type vpn = types.VpnConnection

var _ = kind.Register(kind.Spec[vpn]{
	Kind:    graph.Kind{Name: "vpn-connection", Noun: "VPN connection", Indexed: true, Wait: time.Minute, Deadline: 30 * time.Minute},
	Known:   kind.Known{IDs: "vpn", ARNs: "ec2:vpn-connection", Terraform: "aws_vpn_connection", Stack: "AWS::EC2::VPNConnection"},
	List:    kind.List[vpn]((*ec2.Client).DescribeVpnConnections, &ec2.DescribeVpnConnectionsInput{}),
	Tags:    kind.TagsInline,
	Retag:   retag,
	Secrets: []string{"PreSharedKey", "CustomerGatewayConfiguration"},
	Describe: func(d *kind.Draft, c vpn) {
		d.Is(c.VpnConnectionId, "ec2", "vpn-connection/")
		d.State(string(c.State), "deleted", "deleting")
		up := func(t types.VgwTelemetry) bool { return t.Status == types.TelemetryStatusUp }
		recent := func(t types.VgwTelemetry) bool {
			return t.LastStatusChange == nil || time.Since(*t.LastStatusChange) < tunnelsDownFor
		}
		if slices.ContainsFunc(c.VgwTelemetry, up) {
			d.Breaks = "a tunnel is up, so it would cut off the network behind " + val.Str(c.CustomerGatewayId)
		} else if len(c.VgwTelemetry) > 0 && !slices.ContainsFunc(c.VgwTelemetry, recent) {
			d.Suspect("its tunnels have been down for over 30 days", "it may be a standby, which the far side brings up when it is needed")
		}
	},
	Price:  vpnPrice,
	Billed: kind.Billed(kind.Hours("VPN-Usage-Hours:ipsec.1", ""), kind.Hours(usedAddress, "public address")),
	Links: kind.All(
		kind.Blocks(ref.CustomerGateway, "CustomerGatewayId", "{a} leads to {b}", func(c vpn) []string { return val.Strs(c.CustomerGatewayId) },
			kind.Code(incorrectState)),
		kind.Blocks(ref.VPNGateway, "VpnGatewayId", "{a} ends at {b}", func(c vpn) []string { return val.Strs(c.VpnGatewayId) },
			kind.Code(incorrectState)),
		kind.Blocks(ref.TransitGateway, "TransitGatewayId", "{a} ends at {b}", func(c vpn) []string { return val.Strs(c.TransitGatewayId) },
			kind.Code(incorrectState)),
		kind.Uses(ref.VPNGatewayAttachment, "VpnGatewayId", "{a} reaches its VPC through {b}",
			func(c vpn) []string { return []string{vpcBehind(val.Str(c.VpnGatewayId))} }, kind.Loose),
		kind.LogsTo("TunnelOptions.LogOptions", func(c vpn) []string {
			return val.Flat(val.Of(c.Options).TunnelOptions, func(t types.TunnelOption) []string {
				logs := val.Of(val.Of(t.LogOptions).CloudWatchLogOptions)
				return val.Strs(logs.LogGroupArn, logs.BgpLogGroupArn)
			})
		}),
	),
	Delete: kind.Do((*ec2.Client).DeleteVpnConnection, func(c vpn) *ec2.DeleteVpnConnectionInput {
		return &ec2.DeleteVpnConnectionInput{VpnConnectionId: c.VpnConnectionId}
	}),
	Watch: "ec2 describe-vpn-connections --vpn-connection-ids {id} --query VpnConnections[?State!='deleted'].VpnConnectionId",
})

var _ = kind.Register(kind.Spec[types.CustomerGateway]{
	Kind:  graph.Kind{Name: "customer-gateway", Noun: "customer gateway", Indexed: true, Plumbing: true},
	Known: kind.Known{IDs: "cgw", ARNs: "ec2:customer-gateway", Terraform: "aws_customer_gateway", Stack: "AWS::EC2::CustomerGateway"},
	List:  kind.List[types.CustomerGateway]((*ec2.Client).DescribeCustomerGateways, &ec2.DescribeCustomerGatewaysInput{}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g types.CustomerGateway) {
		d.Is(g.CustomerGatewayId, "ec2", "customer-gateway/")
		d.State(val.Str(g.State), "deleted", "deleting")
		d.Fact("address", val.Str(g.IpAddress))
		d.AnswersAt(val.Str(g.IpAddress))
		d.Orphan("no VPN connection leads to it")
	},
	Price: kind.Free[types.CustomerGateway],
	Links: kind.Uses(ref.Certificate, "CertificateArn", "{a} identifies itself with {b}",
		func(g types.CustomerGateway) []string { return val.Strs(g.CertificateArn) }),
	Delete: kind.Do((*ec2.Client).DeleteCustomerGateway, func(g types.CustomerGateway) *ec2.DeleteCustomerGatewayInput {
		return &ec2.DeleteCustomerGatewayInput{CustomerGatewayId: g.CustomerGatewayId}
	}),
	Restore: kind.Restore[types.CustomerGateway]{Calls: kind.Make((*ec2.Client).CreateCustomerGateway,
		func(_ *kind.Job, g types.CustomerGateway) *ec2.CreateCustomerGatewayInput {
			return &ec2.CreateCustomerGatewayInput{
				Type: types.GatewayType(val.Str(g.Type)), IpAddress: g.IpAddress, CertificateArn: g.CertificateArn, DeviceName: g.DeviceName,
				BgpAsn: number[int32](g.BgpAsn), BgpAsnExtended: number[int64](g.BgpAsnExtended),
			}
		},
		func(g *types.CustomerGateway, out *ec2.CreateCustomerGatewayOutput) {
			g.CustomerGatewayId = val.Of(out.CustomerGateway).CustomerGatewayId
		})},
})

// number parses a value that AWS returns as a string but accepts as a number.
func number[N int32 | int64](digits *string) *N {
	n, err := strconv.ParseInt(val.Str(digits), 10, 64)
	return val.When(err == nil, N(n))
}
