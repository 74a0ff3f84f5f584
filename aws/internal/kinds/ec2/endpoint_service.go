package ec2

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type endpointService = types.ServiceConfiguration

var endpointServices = kind.List[endpointService]((*ec2.Client).DescribeVpcEndpointServiceConfigurations,
	&ec2.DescribeVpcEndpointServiceConfigurationsInput{MaxResults: page})

func offers(field string, balancers func(endpointService) []string) kind.Links[endpointService] {
	return kind.Blocks(ref.LoadBalancer, field, "{a} offers {b} to other VPCs", balancers, kind.Code("ResourceInUse"))
}

var _ = kind.Register(kind.Spec[endpointService]{
	Kind: graph.Kind{Name: "endpoint-service", Noun: "endpoint service", Indexed: true},
	Known: kind.Known{IDs: "vpce-svc", ARNs: "ec2:vpc-endpoint-service", Terraform: "aws_vpc_endpoint_service",
		Stack: "AWS::EC2::VPCEndpointService", Words: "vpcendpointservice"},
	List:  endpointServices,
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, s endpointService) {
		d.Is(s.ServiceId, "ec2", "vpc-endpoint-service/")
		d.State(string(s.ServiceState), "deleted", "deleting")
		// Connections from every account and region are listed, so having none proves that the service is unused.
		d.Orphan("no endpoint is connected to it")
	},
	Price: kind.Free[endpointService],
	Links: kind.All(
		offers("NetworkLoadBalancerArns", func(s endpointService) []string { return s.NetworkLoadBalancerArns }),
		offers("GatewayLoadBalancerArns", func(s endpointService) []string { return s.GatewayLoadBalancerArns }),
	),
	Delete: kind.DoAll((*ec2.Client).DeleteVpcEndpointServiceConfigurations,
		func(s endpointService, _ string) []ec2.DeleteVpcEndpointServiceConfigurationsInput {
			return []ec2.DeleteVpcEndpointServiceConfigurationsInput{{ServiceIds: val.One(s.ServiceId)}}
		},
		func(out *ec2.DeleteVpcEndpointServiceConfigurationsOutput) (string, string) {
			return unsuccessful(out.Unsuccessful)
		}),
})

type connection struct {
	types.VpcEndpointConnection
	// Own means that its endpoint is in the same account and region as its service.
	Own bool
}

var connections = kind.Each(endpointServices, (*ec2.Client).DescribeVpcEndpointConnections,
	func(s endpointService) *ec2.DescribeVpcEndpointConnectionsInput {
		return &ec2.DescribeVpcEndpointConnectionsInput{MaxResults: page, Filters: filter("service-id", val.Str(s.ServiceId))}
	},
	func(_ endpointService, out *ec2.DescribeVpcEndpointConnectionsOutput) []types.VpcEndpointConnection {
		return out.VpcEndpointConnections
	})

var _ = kind.Register(kind.Spec[connection]{
	Kind: graph.Kind{Name: "endpoint-connection", Noun: "endpoint connection", Verb: "reject", Attachment: true, Deadline: 10 * time.Minute,
		Plumbing: true, KeepsID: true, Differs: []string{"DnsEntries"}},
	Known: kind.Known{IDs: "vpce-con", ARNs: "ec2:vpc-endpoint-connection"},
	List: kind.Derive(connections, func(l *kind.Look, all []types.VpcEndpointConnection) []connection {
		return val.Map(all, func(c types.VpcEndpointConnection) connection {
			here := val.Str(c.VpcEndpointOwner) == l.Account.ID && cmp.Or(val.Str(c.VpcEndpointRegion), l.Region) == l.Region
			return connection{c, here && c.VpcEndpointId != nil}
		})
	}),
	Find:  kind.Under(endpointServices, func(c connection) endpointService { return endpointService{ServiceId: c.ServiceId} }),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, c connection) {
		d.ID, d.Name = cmp.Or(val.Str(c.VpcEndpointConnectionId), val.Str(c.ServiceId)+":"+c.client()), "from "+c.client()
		d.Created = val.Of(c.CreationTimestamp)
		d.State(string(c.VpcEndpointState), "deleted rejected failed expired", "deleting")
		if c.Own {
			d.ForGood = "an endpoint that is restored connects by itself"
		} else {
			d.Breaks = "it would cut off " + c.clientFrom(d.Region)
		}
		if strings.EqualFold(string(c.VpcEndpointState), string(types.StatePendingAcceptance)) {
			d.ForGood = "it was never accepted, and accepting is the only way to take a rejection back"
		}
	},
	Price: kind.Free[connection],
	Links: kind.All(
		kind.When(func(c connection) bool { return c.Own },
			kind.PartOf(ref.VPCEndpoint, "VpcEndpointId", func(c connection) []string { return val.Strs(c.VpcEndpointId) })),
		kind.When(func(c connection) bool { return !c.Own }, kind.PartOf(ref.EndpointService, "ServiceId", connection.service)),
		kind.Refine(kind.Blocks(ref.EndpointService, "ServiceId", "", connection.service, kind.Code("ExistingVpcEndpointConnections")),
			func(d *kind.Draft, c connection, link *graph.Link) {
				link.Why = c.clientFrom(d.Region) + " is connected to {b}"
			}),
	),
	Delete: kind.DoAll((*ec2.Client).RejectVpcEndpointConnections,
		func(c connection, _ string) []ec2.RejectVpcEndpointConnectionsInput {
			return []ec2.RejectVpcEndpointConnectionsInput{{ServiceId: c.ServiceId, VpcEndpointIds: val.One(c.VpcEndpointId),
				TransitGatewayAttachmentIds: c.attachment()}}
		},
		func(out *ec2.RejectVpcEndpointConnectionsOutput) (string, string) {
			return unsuccessful(out.Unsuccessful)
		}),
	Restore: kind.Restore[connection]{Calls: kind.DoAll((*ec2.Client).AcceptVpcEndpointConnections,
		func(c connection, _ string) []ec2.AcceptVpcEndpointConnectionsInput {
			return []ec2.AcceptVpcEndpointConnectionsInput{{ServiceId: c.ServiceId, VpcEndpointIds: val.One(c.VpcEndpointId),
				TransitGatewayAttachmentIds: c.attachment()}}
		},
		func(out *ec2.AcceptVpcEndpointConnectionsOutput) (string, string) {
			return unsuccessful(out.Unsuccessful)
		})},
	Watch: "ec2 describe-vpc-endpoint-connections --filters Name=service-id,Values={ServiceId} " +
		"Name=vpc-endpoint-state,Values=available,pending,pendingAcceptance,deleting " +
		"--query VpcEndpointConnections[?VpcEndpointId=='{VpcEndpointId}'].VpcEndpointId",
})

func (c connection) service() []string { return val.Strs(c.ServiceId) }

func (c connection) client() string {
	return val.Str(cmp.Or(c.VpcEndpointId, c.TransitGatewayAttachmentId))
}

// clientFrom names the connection's client, with its account and region unless they are the service's own.
func (c connection) clientFrom(region string) string {
	if c.Own {
		return c.client()
	}
	account := val.Str(cmp.Or(c.VpcEndpointOwner, c.TransitGatewayAttachmentOwner))
	return c.client() + " of account " + account + " in " + cmp.Or(val.Str(c.VpcEndpointRegion), region)
}

// attachment returns the client's id if the client is a transit gateway attachment, not an endpoint.
func (c connection) attachment() []string {
	if c.VpcEndpointId != nil {
		return nil
	}
	return val.One(c.TransitGatewayAttachmentId)
}
