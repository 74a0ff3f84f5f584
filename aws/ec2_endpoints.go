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

// unsuccessful reads the failure that some EC2 calls report inside a successful reply.
func unsuccessful(items []types.UnsuccessfulItem) (code, message string) {
	if len(items) == 0 {
		return "", ""
	}
	failure := val(items[0].Error)
	return cmp.Or(str(failure.Code), "Unsuccessful"), str(failure.Message)
}

// madeByGuardDuty says so of the endpoint and the group that runtime monitoring puts into a VPC unasked.
func (d *draft) madeByGuardDuty() bool {
	made := d.Tags["GuardDutyManaged"] == "true" || strings.HasPrefix(d.Name, "GuardDutyManagedSecurityGroup-")
	if made {
		d.note("GuardDuty made it for runtime monitoring, and may make it again while the VPC has workloads")
	}
	return made
}

var _ = register(kind[types.VpcEndpoint]{
	Kind: graph.Kind{Name: "vpc-endpoint", Noun: "VPC endpoint", Indexed: true, Interfaces: true, Wait: 2 * time.Minute,
		Touches: words("vpc subnet security-group")},
	List: list[types.VpcEndpoint]((*ec2.Client).DescribeVpcEndpoints, &ec2.DescribeVpcEndpointsInput{MaxResults: ec2Page}),
	Describe: func(d *draft, e types.VpcEndpoint) {
		d.is(e.VpcEndpointId, "ec2", "vpc-endpoint/")
		d.Created, d.Monthly = val(e.CreationTimestamp), priceEndpointZone*float64(len(e.SubnetIds))
		d.owner(e.OwnerId)
		d.state(string(e.State), "deleted", "deleting")
		d.inVPC(e.VpcId, false)
		d.inNetwork("SubnetIds", e.SubnetIds, mapped(e.Groups, func(g types.SecurityGroupIdentifier) string { return str(g.GroupId) }))
		d.usedBy("route-table", "{a} has a route to {b}", "RouteTableIds", e.RouteTableIds...).loose()
		service := str(e.ServiceName)
		d.Name = cmp.Or(d.Tags["Name"], d.ID+" to "+cmp.Or(tail(service, d.Region+"."), "a private resource"))
		switch state := strings.ToLower(string(e.State)); {
		case d.madeByGuardDuty():
			d.Name = d.ID + " (made by GuardDuty)"
		case val(e.RequesterManaged):
			maker := endpointMaker(d.Tags, service)
			d.Name = d.ID + " (made by " + maker + ")"
			d.heldBy(maker, "service", "it was made by "+maker+", and AWS lets only its maker delete it; remove it there")
		case slices.Contains(words("rejected failed expired"), state):
			d.idle("its connection is " + state)
		case e.VpcEndpointType == types.VpcEndpointTypeGateway && len(e.RouteTableIds) == 0:
			d.idle("no route leads to it")
		}
	},
	Delete: writes(doAll((*ec2.Client).DeleteVpcEndpoints,
		func(e types.VpcEndpoint, _ string) []ec2.DeleteVpcEndpointsInput {
			return []ec2.DeleteVpcEndpointsInput{{VpcEndpointIds: single(e.VpcEndpointId)}}
		},
		func(out *ec2.DeleteVpcEndpointsOutput) (string, string) { return unsuccessful(out.Unsuccessful) })),
	Watch: "ec2 describe-vpc-endpoints --vpc-endpoint-ids {id} --query VpcEndpoints[?State!='deleted'].VpcEndpointId",
})

// endpointMaker names the service behind an endpoint. Most sign theirs with a tag such as AWSNetworkFirewallManaged.
func endpointMaker(tags map[string]string, service string) string {
	var makers []string
	for key, value := range tags {
		if maker, ok := strings.CutSuffix(key, "Managed"); ok && maker != "" && value == "true" {
			makers = append(makers, maker)
		}
	}
	if len(makers) == 0 {
		return "the service behind " + service
	}
	return slices.Min(makers)
}

var endpointServices = list[types.ServiceConfiguration]((*ec2.Client).DescribeVpcEndpointServiceConfigurations,
	&ec2.DescribeVpcEndpointServiceConfigurationsInput{MaxResults: ec2Page})

var _ = register(kind[types.ServiceConfiguration]{
	Kind: graph.Kind{Name: "endpoint-service", Noun: "endpoint service", Indexed: true, Touches: words("load-balancer")},
	List: endpointServices,
	Describe: func(d *draft, s types.ServiceConfiguration) {
		d.is(s.ServiceId, "ec2", "vpc-endpoint-service/")
		d.state(string(s.ServiceState), "deleted", "deleting")
		d.idle("no endpoint is connected to it")
		d.blocks("load-balancer", "{a} offers {b} to other VPCs", "NetworkLoadBalancerArns", s.NetworkLoadBalancerArns...).code(resourceInUse)
		d.blocks("load-balancer", "{a} offers {b} to other VPCs", "GatewayLoadBalancerArns", s.GatewayLoadBalancerArns...).code(resourceInUse)
	},
	Delete: writes(doAll((*ec2.Client).DeleteVpcEndpointServiceConfigurations,
		func(s types.ServiceConfiguration, _ string) []ec2.DeleteVpcEndpointServiceConfigurationsInput {
			return []ec2.DeleteVpcEndpointServiceConfigurationsInput{{ServiceIds: single(s.ServiceId)}}
		},
		func(out *ec2.DeleteVpcEndpointServiceConfigurationsOutput) (string, string) {
			return unsuccessful(out.Unsuccessful)
		})),
})

var _ = register(kind[types.VpcEndpointConnection]{
	Kind: graph.Kind{Name: "endpoint-connection", Noun: "endpoint connection", Verb: "reject", Attachment: true, Deadline: 10 * time.Minute,
		Touches: words("endpoint-service vpc-endpoint")},
	Within: words("endpoint-service vpc-endpoint"),
	List: each(endpointServices, (*ec2.Client).DescribeVpcEndpointConnections,
		func(s types.ServiceConfiguration) *ec2.DescribeVpcEndpointConnectionsInput {
			return &ec2.DescribeVpcEndpointConnectionsInput{MaxResults: ec2Page, Filters: []types.Filter{{Name: new("service-id"), Values: single(s.ServiceId)}}}
		},
		func(_ types.ServiceConfiguration, out *ec2.DescribeVpcEndpointConnectionsOutput) []types.VpcEndpointConnection {
			return out.VpcEndpointConnections
		}),
	Find: under(endpointServices, func(c types.VpcEndpointConnection) types.ServiceConfiguration {
		return types.ServiceConfiguration{ServiceId: c.ServiceId}
	}),
	Describe: func(d *draft, c types.VpcEndpointConnection) {
		service, client := str(c.ServiceId), str(cmp.Or(c.VpcEndpointId, c.TransitGatewayAttachmentId))
		account, region := str(cmp.Or(c.VpcEndpointOwner, c.TransitGatewayAttachmentOwner)), cmp.Or(str(c.VpcEndpointRegion), d.Region)
		d.ID, d.Name, d.Created = cmp.Or(str(c.VpcEndpointConnectionId), service+":"+client), "from "+client, val(c.CreationTimestamp)
		d.state(string(c.VpcEndpointState), "deleted rejected failed expired", "deleting")
		if account == d.Account && region == d.Region && c.VpcEndpointId != nil {
			d.partOf("vpc-endpoint", "VpcEndpointId", client)
		} else {
			client += " of account " + account + " in " + region
			d.Breaks = "it would cut off " + client
			d.partOf("endpoint-service", "ServiceId", service)
		}
		d.blocks("endpoint-service", client+" is connected to {b}", "ServiceId", service).code("ExistingVpcEndpointConnections")
	},
	Delete: writes(doAll((*ec2.Client).RejectVpcEndpointConnections,
		func(c types.VpcEndpointConnection, _ string) []ec2.RejectVpcEndpointConnectionsInput {
			if c.VpcEndpointId == nil {
				return []ec2.RejectVpcEndpointConnectionsInput{{ServiceId: c.ServiceId, TransitGatewayAttachmentIds: single(c.TransitGatewayAttachmentId)}}
			}
			return []ec2.RejectVpcEndpointConnectionsInput{{ServiceId: c.ServiceId, VpcEndpointIds: single(c.VpcEndpointId)}}
		},
		func(out *ec2.RejectVpcEndpointConnectionsOutput) (string, string) {
			return unsuccessful(out.Unsuccessful)
		})),
	Watch: "ec2 describe-vpc-endpoint-connections --filters Name=service-id,Values={ServiceId} Name=vpc-endpoint-state,Values=available,pending,pendingAcceptance,deleting " +
		"--query VpcEndpointConnections[?VpcEndpointId=='{VpcEndpointId}'].VpcEndpointId",
})
