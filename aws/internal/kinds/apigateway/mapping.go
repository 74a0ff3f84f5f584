package apigateway

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// mapping joins a path of a domain to an API of either version.
type mapping struct {
	types.BasePathMapping
	DomainName, DomainNameId *string
	ApiMappingId             *string // set if API Gateway v2 lists the mapping
}

// rootPath is how API Gateway v1 spells the empty path.
const rootPath = "(none)"

var basePathMappings = kind.Each(domainNames, (*apigateway.Client).GetBasePathMappings,
	func(n types.DomainName) *apigateway.GetBasePathMappingsInput {
		return &apigateway.GetBasePathMappingsInput{DomainName: n.DomainName, DomainNameId: n.DomainNameId, Limit: page}
	},
	func(n types.DomainName, out *apigateway.GetBasePathMappingsOutput) []mapping {
		return val.Map(out.Items, func(m types.BasePathMapping) mapping {
			m.BasePath = new(cmp.Or(val.Str(m.BasePath), rootPath))
			return mapping{BasePathMapping: m, DomainName: n.DomainName, DomainNameId: n.DomainNameId}
		})
	})

// Only API Gateway v2 can delete a mapping with a multi-level path, and v2 lists only public regional domains.
var apiMappings = kind.Each(domainNames, (*apigatewayv2.Client).GetApiMappings,
	func(n types.DomainName) *apigatewayv2.GetApiMappingsInput {
		regional := n.RegionalDomainName != nil && n.DomainNameId == nil
		return val.When(regional, apigatewayv2.GetApiMappingsInput{DomainName: n.DomainName, MaxResults: pageV2})
	},
	func(n types.DomainName, out *apigatewayv2.GetApiMappingsOutput) []mapping {
		return val.Map(out.Items, func(m v2types.ApiMapping) mapping {
			path := types.BasePathMapping{BasePath: new(cmp.Or(val.Str(m.ApiMappingKey), rootPath)), RestApiId: m.ApiId, Stage: m.Stage}
			return mapping{BasePathMapping: path, DomainName: n.DomainName, ApiMappingId: m.ApiMappingId}
		})
	})

var mappings = kind.Join(apiMappings, basePathMappings, func(second, first []mapping) []mapping {
	listed := val.Index(second, func(m mapping) *string { return new(m.id()) })
	return slices.Concat(second, val.Where(first, func(m mapping) bool { return listed[m.id()].DomainName == nil }))
})

var _ = kind.Register(kind.Spec[mapping]{
	Kind: graph.Kind{Name: "api-mapping", Noun: "API mapping", Attachment: true, Plumbing: true},
	Known: kind.Known{Terraform: "aws_api_gateway_base_path_mapping aws_apigatewayv2_api_mapping",
		Stack: "AWS::ApiGateway::BasePathMapping AWS::ApiGatewayV2::ApiMapping", Words: "basepathmapping"},
	List: mappings,
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, m mapping) {
		d.ID, d.Name, d.Version = m.id(), val.Str(m.DomainName)+"/"+val.Str(m.path()), val.Str(m.RestApiId)
		d.Fact("stage", val.Str(m.Stage))
	},
	Price: kind.Free[mapping],
	Links: kind.All(
		kind.PartOf(ref.APIDomain, "domainName", func(m mapping) []string { return []string{m.domain()} }),
		kind.Within(func(m mapping) []types.BasePathMapping { return []types.BasePathMapping{m.BasePathMapping} },
			kind.Blocks(ref.RESTAPI, "restApiId", "{a} leads to {b}", mappedAPI, kind.Code(badRequest)),
			kind.Blocks(ref.HTTPAPI, "restApiId", "{a} leads to {b}", mappedAPI, kind.Code(badRequest)),
			kind.UsedBy(ref.RESTAPI, "restApiId", reachedThrough, mappedAPI, kind.Loose),
			kind.UsedBy(ref.HTTPAPI, "restApiId", reachedThrough, mappedAPI, kind.Loose)),
	),
	Delete: kind.Writes(
		kind.Do((*apigatewayv2.Client).DeleteApiMapping, func(m mapping) *apigatewayv2.DeleteApiMappingInput {
			return val.When(m.ApiMappingId != nil, apigatewayv2.DeleteApiMappingInput{DomainName: m.DomainName, ApiMappingId: m.ApiMappingId})
		}),
		kind.Do((*apigateway.Client).DeleteBasePathMapping, func(m mapping) *apigateway.DeleteBasePathMappingInput {
			return val.When(m.ApiMappingId == nil,
				apigateway.DeleteBasePathMappingInput{DomainName: m.DomainName, DomainNameId: m.DomainNameId, BasePath: m.BasePath})
		})),
	Mend: kind.Mend[mapping]{Harmless: "only one of the two calls is made"},
	Restore: kind.Restore[mapping]{Calls: kind.Writes(
		kind.Make((*apigatewayv2.Client).CreateApiMapping,
			func(_ *kind.Job, m mapping) *apigatewayv2.CreateApiMappingInput {
				return val.When(m.ApiMappingId != nil,
					apigatewayv2.CreateApiMappingInput{DomainName: m.DomainName, ApiId: m.RestApiId, Stage: m.Stage, ApiMappingKey: m.path()})
			},
			func(m *mapping, out *apigatewayv2.CreateApiMappingOutput) {
				m.ApiMappingId = new(val.Str(out.ApiMappingId))
			}),
		kind.Do((*apigateway.Client).CreateBasePathMapping, func(m mapping) *apigateway.CreateBasePathMappingInput {
			return val.When(m.ApiMappingId == nil, apigateway.CreateBasePathMappingInput{
				DomainName: m.DomainName, DomainNameId: m.DomainNameId, RestApiId: m.RestApiId, Stage: m.Stage, BasePath: m.path()})
		}))},
})

func (m mapping) domain() string { return domainID(m.DomainName, m.DomainNameId) }

func (m mapping) id() string { return m.domain() + "/" + val.Str(m.BasePath) }

// path is nil for the domain's root.
func (m mapping) path() *string {
	return val.When(val.Str(m.BasePath) != rootPath, val.Str(m.BasePath))
}
