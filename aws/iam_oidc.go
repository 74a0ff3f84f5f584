package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/graph"
)

type oidcProvider struct {
	Arn          *string
	ClientIDList []string
	CreateDate   *time.Time
	Tags         []types.Tag
}

var oidcProviderARNs = list[types.OpenIDConnectProviderListEntry]((*iam.Client).ListOpenIDConnectProviders, &iam.ListOpenIDConnectProvidersInput{})

var _ = register(kind[oidcProvider]{
	Kind: graph.Kind{Name: "oidc-provider", Noun: "OIDC provider", Global: true},
	List: each(oidcProviderARNs, (*iam.Client).GetOpenIDConnectProvider,
		func(p types.OpenIDConnectProviderListEntry) *iam.GetOpenIDConnectProviderInput {
			return &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: p.Arn}
		},
		func(p types.OpenIDConnectProviderListEntry, out *iam.GetOpenIDConnectProviderOutput) []oidcProvider {
			return []oidcProvider{{p.Arn, out.ClientIDList, out.CreateDate, out.Tags}}
		}),
	Find: under(oidcProviderARNs, func(p oidcProvider) types.OpenIDConnectProviderListEntry {
		return types.OpenIDConnectProviderListEntry{Arn: p.Arn}
	}),
	Describe: func(d *draft, p oidcProvider) {
		d.ID, d.ARN, d.Name, d.Created = str(p.Arn), str(p.Arn), tail(str(p.Arn), ":oidc-provider/"), val(p.CreateDate)
		d.idle("no role trusts it")
	},
	Delete: writes(do((*iam.Client).DeleteOpenIDConnectProvider, func(p oidcProvider) *iam.DeleteOpenIDConnectProviderInput {
		return &iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: p.Arn}
	})),
})
