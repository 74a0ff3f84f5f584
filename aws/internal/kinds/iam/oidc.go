package iam

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type oidcProvider struct {
	Arn                          *string
	ClientIDList, ThumbprintList []string
	CreateDate                   *time.Time
	Tags                         []types.Tag
	ContextProvider              *types.ContextProvider
	IdentityCenterInstanceArn    *string
}

type providerEntry = types.OpenIDConnectProviderListEntry

var providerARNs = kind.List[providerEntry]((*iam.Client).ListOpenIDConnectProviders, &iam.ListOpenIDConnectProvidersInput{})

// issuer is the provider's URL without its scheme.
func (p oidcProvider) issuer() string { return val.Tail(val.Str(p.Arn), ":oidc-provider/") }

var _ = kind.Register(kind.Spec[oidcProvider]{
	Kind:  graph.Kind{Name: "oidc-provider", Noun: "OIDC provider", Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "iam:oidc-provider", Terraform: "aws_iam_openid_connect_provider", Stack: "AWS::IAM::OIDCProvider"},
	List: kind.Each(providerARNs, (*iam.Client).GetOpenIDConnectProvider,
		func(p providerEntry) *iam.GetOpenIDConnectProviderInput {
			return &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: p.Arn}
		},
		func(p providerEntry, out *iam.GetOpenIDConnectProviderOutput) []oidcProvider {
			return []oidcProvider{{p.Arn, out.ClientIDList, out.ThumbprintList, out.CreateDate, out.Tags, out.ContextProvider,
				out.IdentityCenterInstanceArn}}
		}),
	Find: kind.Under(providerARNs, func(p oidcProvider) providerEntry { return providerEntry{Arn: p.Arn} }),
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, p oidcProvider) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(p.Arn), val.Str(p.Arn), p.issuer(), val.Of(p.CreateDate)
		d.Alias("https://" + p.issuer())
		d.Orphan("no role trusts it")
		// An EKS cluster's issuer is used only by roles, which the scan can see.
		if !strings.HasPrefix(p.issuer(), "oidc.eks.") {
			d.Doubt("a Cognito identity pool may sign people in through it")
		}
	},
	Price: kind.Free[oidcProvider],
	Links: kind.NoLinks[oidcProvider](),
	Delete: kind.Do((*iam.Client).DeleteOpenIDConnectProvider, func(p oidcProvider) *iam.DeleteOpenIDConnectProviderInput {
		return &iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: p.Arn}
	}),
	Restore: kind.Restore[oidcProvider]{Calls: kind.Make((*iam.Client).CreateOpenIDConnectProvider,
		func(_ *kind.Job, p oidcProvider) *iam.CreateOpenIDConnectProviderInput {
			return &iam.CreateOpenIDConnectProviderInput{Url: new("https://" + p.issuer()), ClientIDList: p.ClientIDList,
				ThumbprintList: p.ThumbprintList, ContextProvider: p.ContextProvider, IdentityCenterInstanceArn: p.IdentityCenterInstanceArn}
		},
		func(p *oidcProvider, _ *iam.CreateOpenIDConnectProviderOutput) { p.CreateDate = nil })},
	Retag: kind.RetagByID((*iam.Client).TagOpenIDConnectProvider, (*iam.Client).UntagOpenIDConnectProvider, "OpenIDConnectProviderArn"),
})
