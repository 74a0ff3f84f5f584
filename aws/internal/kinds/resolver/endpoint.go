package resolver

import (
	"strings"
	"time"

	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceAddress = 0.125 * price.HoursAMonth

var page = new(int32(100))

// Only the owning account can read the tags of a shared resource.
var tags = kind.TagsFrom((*resolver.Client).ListTagsForResource, func(r *graph.Resource) *resolver.ListTagsForResourceInput {
	return val.When(r.Locked == "", resolver.ListTagsForResourceInput{ResourceArn: &r.ARN, MaxResults: page})
})

var retag = kind.RetagByARN((*resolver.Client).TagResource, (*resolver.Client).UntagResource, "ResourceArn")

// requestFor returns a CreatorRequestId that is the same on every attempt to restore a resource, so that AWS creates it only once.
func requestFor(deleted *string) *string { return new("unsnarl-undo-" + val.Str(deleted)) }

// chosenAnew lists the fields that Resolver sets itself in any copy, plus the given fields.
func chosenAnew(more ...string) []string {
	return append(more, "CreatorRequestId", "CreationTime", "ModificationTime", "StatusMessage")
}

type endpoint struct {
	types.ResolverEndpoint
	IpAddresses []types.IpAddressResponse
}

var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "resolver-endpoint", Noun: "resolver endpoint", Interfaces: true, Indexed: true, Wait: 2 * time.Minute,
		Differs: chosenAnew("IpId")},
	Known: kind.Known{IDs: "rslvr-in rslvr-out", ARNs: "route53resolver:resolver-endpoint", Terraform: "aws_route53_resolver_endpoint",
		Stack: "AWS::Route53Resolver::ResolverEndpoint"},
	List: kind.ListWrapped[endpoint]((*resolver.Client).ListResolverEndpoints, &resolver.ListResolverEndpointsInput{MaxResults: page}),
	Tags: tags,
	Details: kind.Shows("addresses", kind.Get((*resolver.Client).ListResolverEndpointIpAddresses,
		func(e endpoint) *resolver.ListResolverEndpointIpAddressesInput {
			return &resolver.ListResolverEndpointIpAddressesInput{ResolverEndpointId: e.Id, MaxResults: page}
		},
		func(e *endpoint, out *resolver.ListResolverEndpointIpAddressesOutput) {
			e.IpAddresses = append(e.IpAddresses, out.IpAddresses...)
		}), ref.Subnet),
	Describe: func(d *kind.Draft, e endpoint) {
		d.ID, d.ARN, d.Name, d.VPC = val.Str(e.Id), val.Str(e.Arn), val.Str(e.Name), val.Str(e.HostVPCId)
		d.Created = val.Time(e.CreationTime)
		d.State(string(e.Status), "", "DELETING")
		d.Fact("type", strings.ToLower(string(e.Direction)))
		if e.outbound() {
			d.Orphan("no rule forwards queries through it")
		}
	},
	Price: func(e endpoint) kind.Cost {
		return kind.Charged("ResolverNetworkInterface", float64(val.Of(e.IpAddressCount)), priceAddress)
	},
	Billed: kind.Billed(kind.Hours("ResolverNetworkInterface", "address"), kind.Traffic("DNS-Queries")),
	Links: kind.InNetwork("IpAddresses", func(e endpoint) kind.Network {
		subnets := val.Map(e.IpAddresses, func(a types.IpAddressResponse) string { return val.Str(a.SubnetId) })
		return kind.Network{Subnets: subnets, Groups: e.SecurityGroupIds}
	}),
	Makes: kind.Makes(`^Route 53 Resolver: (rslvr-\w+-\w+)`, time.Second),
	Activity: func(r *graph.Resource, e endpoint) kind.Gauge {
		queries := kind.Metric{Name: "InboundQueryVolume", Noun: "lookup"}
		if e.outbound() {
			queries.Name = "OutboundQueryAggregateVolume" // includes queries from the accounts that its rules are shared with
		}
		return kind.Gauge{Namespace: "AWS/Route53Resolver", Dimensions: map[string]string{"EndpointId": r.ID}, Metrics: []kind.Metric{queries}}
	},
	Delete: kind.Do((*resolver.Client).DeleteResolverEndpoint, func(e endpoint) *resolver.DeleteResolverEndpointInput {
		return &resolver.DeleteResolverEndpointInput{ResolverEndpointId: e.Id}
	}),
	Restore: kind.Restore[endpoint]{Calls: kind.Writes(
		kind.Make((*resolver.Client).CreateResolverEndpoint, createEndpoint, func(e *endpoint, out *resolver.CreateResolverEndpointOutput) {
			e.ResolverEndpoint = val.Of(out.ResolverEndpoint)
		}),
		// AWS accepts the create call before it allocates the IP addresses, so wait before checking that the endpoint got them.
		kind.Await(kind.Wait{For: "it to be operational", Patience: 15 * time.Minute}, (*resolver.Client).GetResolverEndpoint,
			func(_ *kind.Job, e endpoint) *resolver.GetResolverEndpointInput {
				return &resolver.GetResolverEndpointInput{ResolverEndpointId: e.Id}
			},
			func(_ *endpoint, out *resolver.GetResolverEndpointOutput) (bool, error) {
				return val.Of(out.ResolverEndpoint).Status != types.ResolverEndpointStatusCreating, nil
			}),
	)},
	Retag: retag,
	Watch: "route53resolver get-resolver-endpoint --resolver-endpoint-id {id} --query ResolverEndpoint.Id",
})

func (e endpoint) outbound() bool { return e.Direction == types.ResolverEndpointDirectionOutbound }

// createEndpoint asks for the same IP addresses, since other name servers are configured with them.
func createEndpoint(_ *kind.Job, e endpoint) *resolver.CreateResolverEndpointInput {
	addresses := val.Map(e.IpAddresses, func(a types.IpAddressResponse) types.IpAddressRequest {
		return types.IpAddressRequest{SubnetId: a.SubnetId, Ip: a.Ip, Ipv6: a.Ipv6}
	})
	return &resolver.CreateResolverEndpointInput{
		CreatorRequestId: requestFor(e.Id), Name: e.Name, Direction: e.Direction, IpAddresses: addresses, SecurityGroupIds: e.SecurityGroupIds,
		Protocols: e.Protocols, ResolverEndpointType: e.ResolverEndpointType, OutpostArn: e.OutpostArn,
		PreferredInstanceType:          e.PreferredInstanceType,
		Dns64Enabled:                   val.When(val.Of(e.Dns64Enabled), true),
		Ipv6InternetAccessEnabled:      val.When(val.Of(e.Ipv6InternetAccessEnabled), true),
		RniEnhancedMetricsEnabled:      val.When(val.Of(e.RniEnhancedMetricsEnabled), true),
		TargetNameServerMetricsEnabled: val.When(val.Of(e.TargetNameServerMetricsEnabled), true),
	}
}
