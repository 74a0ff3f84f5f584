package aws

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var vpnGateways = list[types.VpnGateway]((*ec2.Client).DescribeVpnGateways, &ec2.DescribeVpnGatewaysInput{})

// A VPN gateway is not beneath its VPC: it can be attached to another, with its connections and their keys intact.
var _ = register(kind[types.VpnGateway]{
	Kind: graph.Kind{Name: "vpn-gateway", Noun: "VPN gateway", Indexed: true, Deadline: 10 * time.Minute},
	List: vpnGateways,
	Describe: func(d *draft, g types.VpnGateway) {
		d.is(g.VpnGatewayId, "ec2", "vpn-gateway/")
		d.state(string(g.State), "deleted", "deleting")
		d.idle("it has no VPC and no VPN connection")
	},
	Delete: writes(do((*ec2.Client).DeleteVpnGateway, func(g types.VpnGateway) *ec2.DeleteVpnGatewayInput {
		return &ec2.DeleteVpnGatewayInput{VpnGatewayId: g.VpnGatewayId}
	})),
	Watch: "ec2 describe-vpn-gateways --vpn-gateway-ids {id} --query VpnGateways[?State!='deleted'].VpnGatewayId",
})

type vpnAttachment struct {
	types.VpcAttachment
	VpnGatewayId *string
}

// vpcBehind is the alias of a VPN gateway's attachment, for those that know only the gateway.
func vpcBehind(gateway string) string { return "VPC behind " + gateway }

var _ = register(kind[vpnAttachment]{
	Kind: graph.Kind{Name: "vpn-gateway-attachment", Noun: "VPN gateway attachment", Verb: "detach", Attachment: true,
		Wait: time.Minute, Deadline: 30 * time.Minute, Touches: words("vpc vpn-gateway")},
	Within: words("vpc"),
	List: expand(vpnGateways, func(g types.VpnGateway) []vpnAttachment {
		return mapped(g.VpcAttachments, func(a types.VpcAttachment) vpnAttachment { return vpnAttachment{a, g.VpnGatewayId} })
	}),
	Describe: func(d *draft, a vpnAttachment) {
		gateway := str(a.VpnGatewayId)
		d.ID, d.Name, d.VPC = gatewayIn(gateway, str(a.VpcId)), "of "+gateway, str(a.VpcId)
		d.state(string(a.State), "detached", "detaching")
		d.alias(vpcBehind(gateway))
		d.partOf("vpc", "VpcAttachments", d.VPC)
		d.blocks("vpc", "VPN gateway "+gateway+" is attached to {b}", "VpcAttachments", d.VPC).code(dependencyViolation)
		d.blocks("vpn-gateway", "{b} is attached to "+d.VPC, "VpcAttachments", gateway).code(incorrectState)
	},
	Delete: writes(do((*ec2.Client).DetachVpnGateway, func(a vpnAttachment) *ec2.DetachVpnGatewayInput {
		return &ec2.DetachVpnGatewayInput{VpnGatewayId: a.VpnGatewayId, VpcId: a.VpcId}
	})),
	Watch: "ec2 describe-vpn-gateways --vpn-gateway-ids {VpnGatewayId} --query VpnGateways[].VpcAttachments[?State!='detached'][].VpcId",
})

// tunnelsDownFor is longer than any outage or maintenance.
const tunnelsDownFor = 30 * 24 * time.Hour

var _ = register(kind[types.VpnConnection]{
	Kind: graph.Kind{Name: "vpn-connection", Noun: "VPN connection", Indexed: true, Wait: time.Minute, Deadline: 30 * time.Minute,
		Touches: words("vpn-gateway vpn-gateway-attachment customer-gateway transit-gateway")},
	List: list[types.VpnConnection]((*ec2.Client).DescribeVpnConnections, &ec2.DescribeVpnConnectionsInput{}),
	Describe: func(d *draft, c types.VpnConnection) {
		d.is(c.VpnConnectionId, "ec2", "vpn-connection/")
		d.Monthly = priceVPNConnection
		d.state(string(c.State), "deleted", "deleting")
		d.blocks("customer-gateway", "{a} leads to {b}", "CustomerGatewayId", str(c.CustomerGatewayId)).code(incorrectState)
		d.blocks("vpn-gateway", "{a} ends at {b}", "VpnGatewayId", str(c.VpnGatewayId)).code(incorrectState)
		d.blocks("transit-gateway", "{a} ends at {b}", "TransitGatewayId", str(c.TransitGatewayId)).code(incorrectState)
		d.uses("vpn-gateway-attachment", "{a} reaches its VPC through {b}", "VpnGatewayId", vpcBehind(str(c.VpnGatewayId))).loose()
		up := func(t types.VgwTelemetry) bool { return t.Status == types.TelemetryStatusUp }
		recent := func(t types.VgwTelemetry) bool {
			return t.LastStatusChange == nil || time.Since(*t.LastStatusChange) < tunnelsDownFor
		}
		if slices.ContainsFunc(c.VgwTelemetry, up) {
			d.Breaks = "a tunnel is up, so it would cut off the network behind " + str(c.CustomerGatewayId)
		} else if len(c.VgwTelemetry) > 0 && !slices.ContainsFunc(c.VgwTelemetry, recent) {
			d.idle("its tunnels have been down for over 30 days")
		}
	},
	Delete: writes(do((*ec2.Client).DeleteVpnConnection, func(c types.VpnConnection) *ec2.DeleteVpnConnectionInput {
		return &ec2.DeleteVpnConnectionInput{VpnConnectionId: c.VpnConnectionId}
	})),
	Watch: "ec2 describe-vpn-connections --vpn-connection-ids {id} --query VpnConnections[?State!='deleted'].VpnConnectionId",
})

var _ = register(kind[types.CustomerGateway]{
	Kind: graph.Kind{Name: "customer-gateway", Noun: "customer gateway", Indexed: true, Touches: words("certificate")},
	List: list[types.CustomerGateway]((*ec2.Client).DescribeCustomerGateways, &ec2.DescribeCustomerGatewaysInput{}),
	Describe: func(d *draft, g types.CustomerGateway) {
		d.is(g.CustomerGatewayId, "ec2", "customer-gateway/")
		d.state(str(g.State), "deleted", "deleting")
		d.idle("no VPN connection leads to it")
		d.uses("certificate", "{a} identifies itself with {b}", "CertificateArn", str(g.CertificateArn))
	},
	Delete: writes(do((*ec2.Client).DeleteCustomerGateway, func(g types.CustomerGateway) *ec2.DeleteCustomerGatewayInput {
		return &ec2.DeleteCustomerGatewayInput{CustomerGatewayId: g.CustomerGatewayId}
	})),
})
