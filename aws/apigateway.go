package aws

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"unsnarl/graph"
)

var apiPage = new(int32(500))

// apiARN has no account in it.
func (d *draft) apiARN(path string) string {
	return "arn:" + d.site.Partition + ":apigateway:" + d.Region + "::" + path
}

const linkInUse = "AWS refuses to delete it while an API's integration names it, and unsnarl does not list APIs"

var _ = register(kind[types.VpcLink]{
	Kind: graph.Kind{Name: "api-vpc-link", Noun: "REST API VPC link", Indexed: true, Wait: time.Minute, Deadline: 20 * time.Minute, Touches: words("load-balancer")},
	List: list[types.VpcLink]((*apigateway.Client).GetVpcLinks, &apigateway.GetVpcLinksInput{Limit: apiPage}),
	Describe: func(d *draft, l types.VpcLink) {
		d.ID, d.ARN, d.Name = str(l.Id), d.apiARN("/vpclinks/"+str(l.Id)), str(l.Name)
		d.state(string(l.Status), "", "DELETING")
		d.note(linkInUse)
		d.blocks("load-balancer", "{a} sends API Gateway's requests to {b}", "targetArns", l.TargetArns...).code(resourceInUse)
		if l.Status == types.VpcLinkStatusFailed {
			d.idle("it has failed: " + str(l.StatusMessage))
		}
	},
	Delete: writes(do((*apigateway.Client).DeleteVpcLink, func(l types.VpcLink) *apigateway.DeleteVpcLinkInput {
		return &apigateway.DeleteVpcLinkInput{VpcLinkId: l.Id}
	})),
	Watch: "apigateway get-vpc-link --vpc-link-id {id} --query id",
})

var _ = register(kind[v2types.VpcLink]{
	Kind: graph.Kind{Name: "http-api-vpc-link", Noun: "HTTP API VPC link", Indexed: true, Interfaces: true, Wait: time.Minute, Deadline: 20 * time.Minute,
		Touches: words("subnet security-group")},
	List: list[v2types.VpcLink]((*apigatewayv2.Client).GetVpcLinks, &apigatewayv2.GetVpcLinksInput{MaxResults: new("500")}),
	Describe: func(d *draft, l v2types.VpcLink) {
		d.ID, d.ARN, d.Name, d.Created = str(l.VpcLinkId), d.apiARN("/vpclinks/"+str(l.VpcLinkId)), str(l.Name), val(l.CreatedDate)
		d.state(string(l.VpcLinkStatus), "", "DELETING")
		d.note(linkInUse)
		d.inNetwork("SubnetIds", l.SubnetIds, l.SecurityGroupIds)
		d.alias(mapped(l.SubnetIds, func(subnet string) string { return placedIn(subnet, l.SecurityGroupIds) })...)
		if l.VpcLinkStatus == v2types.VpcLinkStatusInactive {
			d.idle("it has carried no traffic for 60 days")
		}
	},
	Delete: writes(do((*apigatewayv2.Client).DeleteVpcLink, func(l v2types.VpcLink) *apigatewayv2.DeleteVpcLinkInput {
		return &apigatewayv2.DeleteVpcLinkInput{VpcLinkId: l.VpcLinkId}
	})),
	Watch: "apigatewayv2 get-vpc-link --vpc-link-id {id} --query VpcLinkId",
})

type apiDomain struct {
	Domain   types.DomainName
	Tags     map[string]string
	Mappings []types.BasePathMapping
}

var _ = register(kind[apiDomain]{
	Kind: graph.Kind{Name: "api-domain", Noun: "API domain", Indexed: true, Touches: words("certificate s3-bucket")},
	List: listBy((*apigateway.Client).GetDomainNames, &apigateway.GetDomainNamesInput{Limit: apiPage}, func(out *apigateway.GetDomainNamesOutput) []apiDomain {
		return mapped(out.Items, func(n types.DomainName) apiDomain { return apiDomain{Domain: n, Tags: n.Tags} })
	}),
	Details: details(get((*apigateway.Client).GetBasePathMappings,
		func(a apiDomain) *apigateway.GetBasePathMappingsInput {
			return &apigateway.GetBasePathMappingsInput{DomainName: a.Domain.DomainName, DomainNameId: a.Domain.DomainNameId, Limit: apiPage}
		},
		func(a *apiDomain, out *apigateway.GetBasePathMappingsOutput) {
			a.Mappings = append(a.Mappings, out.Items...)
		})),
	Describe: func(d *draft, a apiDomain) {
		n := a.Domain
		// Private domains may share a name, and are told apart as in their ARNs.
		d.ID, d.Name = strings.TrimSuffix(str(n.DomainName)+"+"+str(n.DomainNameId), "+"), str(n.DomainName)
		d.ARN = cmp.Or(str(n.DomainNameArn), d.apiARN("/domainnames/"+d.ID))
		d.Queue = "API domains in " + d.Region // AWS takes one delete every 30 seconds
		d.alias(dnsName(n.RegionalDomainName), dnsName(n.DistributionDomainName))
		d.blocks("certificate", "{a} serves {b}", "certificateArn",
			str(n.CertificateArn), str(n.RegionalCertificateArn), str(n.OwnershipVerificationCertificateArn)).code("ResourceInUseException")
		bucket, _, _ := strings.Cut(strings.TrimPrefix(str(val(n.MutualTlsAuthentication).TruststoreUri), "s3://"), "/")
		d.uses("s3-bucket", "{a} keeps its trust store in {b}", "mutualTlsAuthentication", bucket)
		switch apis := union(mapped(a.Mappings, func(m types.BasePathMapping) string { return str(m.RestApiId) }), nil); {
		case len(apis) > 0:
			d.Breaks = "callers reach API " + strings.Join(apis, ", ") + " through it"
		case strings.HasPrefix(string(n.RoutingMode), "ROUTING_RULE"):
			d.Breaks = "callers may reach APIs through its routing rules"
		default:
			d.idle("no API is mapped to it")
		}
	},
	Delete: writes(do((*apigateway.Client).DeleteDomainName, func(a apiDomain) *apigateway.DeleteDomainNameInput {
		return &apigateway.DeleteDomainNameInput{DomainName: a.Domain.DomainName, DomainNameId: a.Domain.DomainNameId}
	})),
})
