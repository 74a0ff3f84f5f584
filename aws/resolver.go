package aws

import (
	"strings"
	"time"

	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/graph"
)

var resolverPage = new(int32(100))

// Only its owner may read the tags of a shared rule.
var resolverTags = tagsFrom((*resolver.Client).ListTagsForResource, func(r *graph.Resource) *resolver.ListTagsForResourceInput {
	return when(r.Locked == "", resolver.ListTagsForResourceInput{ResourceArn: &r.ARN, MaxResults: resolverPage})
})

// timeIn reads a time that AWS gives as text. One that cannot be read is unknown.
func timeIn(text *string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, str(text))
	return parsed
}

type resolverEndpoint struct {
	types.ResolverEndpoint
	IpAddresses []types.IpAddressResponse
}

var _ = register(kind[resolverEndpoint]{
	Kind: graph.Kind{Name: "resolver-endpoint", Noun: "resolver endpoint", Indexed: true, Interfaces: true, Wait: 2 * time.Minute,
		Touches: words("subnet security-group")},
	List: listBy((*resolver.Client).ListResolverEndpoints, &resolver.ListResolverEndpointsInput{MaxResults: resolverPage},
		func(out *resolver.ListResolverEndpointsOutput) []resolverEndpoint {
			return mapped(out.ResolverEndpoints, func(e types.ResolverEndpoint) resolverEndpoint { return resolverEndpoint{ResolverEndpoint: e} })
		}),
	Tags: resolverTags,
	Details: details(get((*resolver.Client).ListResolverEndpointIpAddresses,
		func(e resolverEndpoint) *resolver.ListResolverEndpointIpAddressesInput {
			return &resolver.ListResolverEndpointIpAddressesInput{ResolverEndpointId: e.Id, MaxResults: resolverPage}
		},
		func(e *resolverEndpoint, out *resolver.ListResolverEndpointIpAddressesOutput) {
			e.IpAddresses = append(e.IpAddresses, out.IpAddresses...)
		})),
	Describe: func(d *draft, e resolverEndpoint) {
		d.ID, d.ARN, d.Name, d.VPC = str(e.Id), str(e.Arn), str(e.Name), str(e.HostVPCId)
		d.Created, d.Monthly = timeIn(e.CreationTime), priceResolverAddress*float64(val(e.IpAddressCount))
		d.state(string(e.Status), "", "DELETING")
		d.inNetwork("IpAddresses", mapped(e.IpAddresses, func(a types.IpAddressResponse) string { return str(a.SubnetId) }), e.SecurityGroupIds)
		if e.Direction == types.ResolverEndpointDirectionOutbound {
			d.idle("no rule forwards queries through it")
		}
	},
	Delete: writes(do((*resolver.Client).DeleteResolverEndpoint, func(e resolverEndpoint) *resolver.DeleteResolverEndpointInput {
		return &resolver.DeleteResolverEndpointInput{ResolverEndpointId: e.Id}
	})),
	Watch: "route53resolver get-resolver-endpoint --resolver-endpoint-id {id} --query ResolverEndpoint.Id",
})

// autodefined tells the rules that AWS gives every VPC, and their associations.
func autodefined(rule *string) bool { return strings.HasPrefix(str(rule), "rslvr-autodefined-") }

var _ = register(kind[types.ResolverRule]{
	Kind: graph.Kind{Name: "resolver-rule", Noun: "resolver rule", Indexed: true, Deadline: 10 * time.Minute, Touches: words("resolver-endpoint")},
	List: list[types.ResolverRule]((*resolver.Client).ListResolverRules, &resolver.ListResolverRulesInput{MaxResults: resolverPage}),
	Tags: resolverTags,
	Describe: func(d *draft, r types.ResolverRule) {
		d.ID, d.ARN, d.Name, d.Created, d.gone = str(r.Id), str(r.Arn), str(r.Name), timeIn(r.CreationTime), autodefined(r.Id)
		d.owner(r.OwnerId)
		d.state(string(r.Status), "", "DELETING")
		d.blocks("resolver-endpoint", "{a} forwards queries through {b}", "ResolverEndpointId", str(r.ResolverEndpointId)).code("InvalidRequestException")
		if r.ShareStatus == types.ShareStatusSharedByMe {
			d.Breaks = "it is shared with other accounts, whose VPCs may resolve " + dnsName(r.DomainName) + " through it"
		} else {
			d.idle("it is associated with no VPC")
		}
	},
	Delete: writes(do((*resolver.Client).DeleteResolverRule, func(r types.ResolverRule) *resolver.DeleteResolverRuleInput {
		return &resolver.DeleteResolverRuleInput{ResolverRuleId: r.Id}
	})),
	Watch: "route53resolver get-resolver-rule --resolver-rule-id {id} --query ResolverRule.Id",
})

var _ = register(kind[types.ResolverRuleAssociation]{
	Kind: graph.Kind{Name: "resolver-rule-association", Noun: "resolver rule association", Verb: "remove", Attachment: true, Wait: 90 * time.Second,
		Touches: words("resolver-rule vpc")},
	Within: words("vpc"),
	List:   list[types.ResolverRuleAssociation]((*resolver.Client).ListResolverRuleAssociations, &resolver.ListResolverRuleAssociationsInput{MaxResults: resolverPage}),
	Describe: func(d *draft, a types.ResolverRuleAssociation) {
		d.ID, d.Name, d.VPC, d.gone = str(a.Id), "of "+str(a.VPCId), str(a.VPCId), autodefined(a.ResolverRuleId)
		d.state(string(a.Status), "", "DELETING")
		d.partOf("vpc", "VPCId", d.VPC)
		d.blocks("resolver-rule", d.VPC+" resolves names with {b}", "ResolverRuleId", str(a.ResolverRuleId)).code("ResourceInUseException")
	},
	Delete: writes(do((*resolver.Client).DisassociateResolverRule, func(a types.ResolverRuleAssociation) *resolver.DisassociateResolverRuleInput {
		return &resolver.DisassociateResolverRuleInput{ResolverRuleId: a.ResolverRuleId, VPCId: a.VPCId}
	})),
	Watch: "route53resolver get-resolver-rule-association --resolver-rule-association-id {id} --query ResolverRuleAssociation.Id",
})
