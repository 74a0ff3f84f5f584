package cloudfront

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Each listing asks for the account's own policies, and leaves out those that AWS manages.

func describePolicy(d *kind.Draft, id, name *string) {
	d.Is(id, "cloudfront", d.Kind+"/")
	d.Name = val.Str(name)
	d.Orphan(unused)
}

var _ = kind.Register(kind.Spec[types.CachePolicy]{
	Kind:  graph.Kind{Name: "cache-policy", Noun: "cache policy", Supports: true, Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:cache-policy", Terraform: "aws_cloudfront_cache_policy", Stack: "AWS::CloudFront::CachePolicy"},
	List: kind.ListBy((*cloudfront.Client).ListCachePolicies, &cloudfront.ListCachePoliciesInput{Type: types.CachePolicyTypeCustom},
		func(out *cloudfront.ListCachePoliciesOutput) []types.CachePolicy {
			return val.Map(val.Of(out.CachePolicyList).Items, func(s types.CachePolicySummary) types.CachePolicy { return val.Of(s.CachePolicy) })
		}),
	Tags:     kind.NoTags,
	Describe: func(d *kind.Draft, p types.CachePolicy) { describePolicy(d, p.Id, val.Of(p.CachePolicyConfig).Name) },
	Price:    kind.Free[types.CachePolicy],
	Links:    kind.NoLinks[types.CachePolicy](),
	Delete: deleteByID((*cloudfront.Client).GetCachePolicy, (*cloudfront.Client).DeleteCachePolicy,
		func(p types.CachePolicy) *string { return p.Id }),
	Restore: kind.Restore[types.CachePolicy]{Calls: kind.Make((*cloudfront.Client).CreateCachePolicy,
		func(_ *kind.Job, p types.CachePolicy) *cloudfront.CreateCachePolicyInput {
			return &cloudfront.CreateCachePolicyInput{CachePolicyConfig: p.CachePolicyConfig}
		},
		func(p *types.CachePolicy, out *cloudfront.CreateCachePolicyOutput) { p.Id = val.Of(out.CachePolicy).Id })},
})

type requestPolicy = types.OriginRequestPolicy

var _ = kind.Register(kind.Spec[requestPolicy]{
	Kind: graph.Kind{Name: "origin-request-policy", Noun: "origin request policy", Supports: true, Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:origin-request-policy", Terraform: "aws_cloudfront_origin_request_policy",
		Stack: "AWS::CloudFront::OriginRequestPolicy"},
	List: kind.ListBy((*cloudfront.Client).ListOriginRequestPolicies,
		&cloudfront.ListOriginRequestPoliciesInput{Type: types.OriginRequestPolicyTypeCustom},
		func(out *cloudfront.ListOriginRequestPoliciesOutput) []requestPolicy {
			return val.Map(val.Of(out.OriginRequestPolicyList).Items,
				func(s types.OriginRequestPolicySummary) requestPolicy { return val.Of(s.OriginRequestPolicy) })
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, p requestPolicy) {
		describePolicy(d, p.Id, val.Of(p.OriginRequestPolicyConfig).Name)
	},
	Price: kind.Free[requestPolicy],
	Links: kind.NoLinks[requestPolicy](),
	Delete: deleteByID((*cloudfront.Client).GetOriginRequestPolicy, (*cloudfront.Client).DeleteOriginRequestPolicy,
		func(p requestPolicy) *string { return p.Id }),
	Restore: kind.Restore[requestPolicy]{Calls: kind.Make((*cloudfront.Client).CreateOriginRequestPolicy,
		func(_ *kind.Job, p requestPolicy) *cloudfront.CreateOriginRequestPolicyInput {
			return &cloudfront.CreateOriginRequestPolicyInput{OriginRequestPolicyConfig: p.OriginRequestPolicyConfig}
		},
		func(p *requestPolicy, out *cloudfront.CreateOriginRequestPolicyOutput) {
			p.Id = val.Of(out.OriginRequestPolicy).Id
		})},
})

type headersPolicy = types.ResponseHeadersPolicy

var _ = kind.Register(kind.Spec[headersPolicy]{
	Kind: graph.Kind{Name: "response-headers-policy", Noun: "response headers policy", Supports: true, Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:response-headers-policy", Terraform: "aws_cloudfront_response_headers_policy",
		Stack: "AWS::CloudFront::ResponseHeadersPolicy"},
	List: kind.ListBy((*cloudfront.Client).ListResponseHeadersPolicies,
		&cloudfront.ListResponseHeadersPoliciesInput{Type: types.ResponseHeadersPolicyTypeCustom},
		func(out *cloudfront.ListResponseHeadersPoliciesOutput) []headersPolicy {
			return val.Map(val.Of(out.ResponseHeadersPolicyList).Items,
				func(s types.ResponseHeadersPolicySummary) headersPolicy { return val.Of(s.ResponseHeadersPolicy) })
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, p headersPolicy) {
		describePolicy(d, p.Id, val.Of(p.ResponseHeadersPolicyConfig).Name)
	},
	Price: kind.Free[headersPolicy],
	Links: kind.NoLinks[headersPolicy](),
	Delete: deleteByID((*cloudfront.Client).GetResponseHeadersPolicy, (*cloudfront.Client).DeleteResponseHeadersPolicy,
		func(p headersPolicy) *string { return p.Id }),
	Restore: kind.Restore[headersPolicy]{Without: []string{"ReportUri"}, Calls: kind.Make((*cloudfront.Client).CreateResponseHeadersPolicy,
		func(_ *kind.Job, p headersPolicy) *cloudfront.CreateResponseHeadersPolicyInput {
			return &cloudfront.CreateResponseHeadersPolicyInput{ResponseHeadersPolicyConfig: p.ResponseHeadersPolicyConfig}
		},
		func(p *headersPolicy, out *cloudfront.CreateResponseHeadersPolicyOutput) {
			p.Id = val.Of(out.ResponseHeadersPolicy).Id
		})},
})
