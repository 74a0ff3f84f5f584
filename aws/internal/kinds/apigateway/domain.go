package apigateway

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type domain struct {
	Domain   types.DomainName
	Tags     map[string]string
	Mappings []types.BasePathMapping
}

var domainNames = kind.List[types.DomainName]((*apigateway.Client).GetDomainNames, &apigateway.GetDomainNamesInput{Limit: page})

var _ = kind.Register(kind.Spec[domain]{
	Kind: graph.Kind{Name: "api-domain", Noun: "API domain", Indexed: true},
	Known: kind.Known{ARNs: "apigateway:/domainnames/*", Terraform: "aws_api_gateway_domain_name aws_apigatewayv2_domain_name",
		Stack: "AWS::ApiGateway::DomainName AWS::ApiGatewayV2::DomainName"},
	List: kind.Join(domainNames, mappings, func(names []types.DomainName, all []mapping) []domain {
		mapped := map[string][]types.BasePathMapping{}
		for _, m := range all {
			mapped[m.domain()] = append(mapped[m.domain()], m.BasePathMapping)
		}
		return val.Map(names, func(n types.DomainName) domain {
			return domain{n, n.Tags, mapped[domainID(n.DomainName, n.DomainNameId)]}
		})
	}),
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, a domain) {
		n := a.Domain
		d.ID, d.Name = domainID(n.DomainName, n.DomainNameId), val.Str(n.DomainName)
		d.ARN = cmp.Or(val.Str(n.DomainNameArn), arnOf(d, "/domainnames/"+d.ID))
		d.Queue = "API domains in " + d.Region // AWS takes one delete every 30 seconds
		d.Alias(ref.DNSName(n.RegionalDomainName), ref.DNSName(n.DistributionDomainName))
		if strings.HasPrefix(string(n.RoutingMode), "ROUTING_RULE") {
			d.Breaks = "callers may reach APIs through its routing rules"
		} else if len(a.Mappings) == 0 {
			d.Orphan("no API is mapped to it")
		}
	},
	Price: kind.Free[domain],
	Links: kind.All(
		kind.Blocks(ref.Certificate, "certificateArn", "{a} serves {b}", func(a domain) []string {
			return val.Strs(a.Domain.CertificateArn, a.Domain.RegionalCertificateArn, a.Domain.OwnershipVerificationCertificateArn)
		}, kind.Code("ResourceInUseException")),
		kind.Uses(ref.S3Bucket, "mutualTlsAuthentication", "{a} keeps its trust store in {b}", func(a domain) []string {
			return []string{ref.BucketName(val.Str(val.Of(a.Domain.MutualTlsAuthentication).TruststoreUri))}
		}),
		kind.Within(func(a domain) []types.BasePathMapping { return a.Mappings },
			kind.UsedBy(ref.RESTAPI, "restApiId", reachedThrough, mappedAPI, kind.Loose),
			kind.UsedBy(ref.HTTPAPI, "restApiId", reachedThrough, mappedAPI, kind.Loose)),
	),
	Delete: kind.Do((*apigateway.Client).DeleteDomainName, func(a domain) *apigateway.DeleteDomainNameInput {
		return &apigateway.DeleteDomainNameInput{DomainName: a.Domain.DomainName, DomainNameId: a.Domain.DomainNameId}
	}),
	Retag: retag,
})

// domainID tells apart the private domains that share a name, as their ARNs do.
func domainID(name, id *string) string { return strings.TrimSuffix(val.Str(name)+"+"+val.Str(id), "+") }

const reachedThrough = "callers reach {a} through {b}"

func mappedAPI(m types.BasePathMapping) []string { return val.Strs(m.RestApiId) }
