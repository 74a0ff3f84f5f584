package opensearchserverless

import (
	"slices"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"
	"github.com/aws/aws-sdk-go-v2/service/opensearchserverless/document"
	"github.com/aws/aws-sdk-go-v2/service/opensearchserverless/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// policy is a data access policy, which names roles and users, or a network policy, which names VPC endpoints.
type policy struct{ Document document.Interface }

var accessPolicies = kind.Each(
	kind.List[types.AccessPolicySummary]((*aoss.Client).ListAccessPolicies, &aoss.ListAccessPoliciesInput{Type: types.AccessPolicyTypeData}),
	(*aoss.Client).GetAccessPolicy,
	func(p types.AccessPolicySummary) *aoss.GetAccessPolicyInput {
		return &aoss.GetAccessPolicyInput{Name: p.Name, Type: types.AccessPolicyTypeData}
	},
	func(_ types.AccessPolicySummary, out *aoss.GetAccessPolicyOutput) []policy {
		return []policy{{val.Of(out.AccessPolicyDetail).Policy}}
	})

var networkPolicies = kind.Each(
	kind.List[types.SecurityPolicySummary](
		(*aoss.Client).ListSecurityPolicies, &aoss.ListSecurityPoliciesInput{Type: types.SecurityPolicyTypeNetwork}),
	(*aoss.Client).GetSecurityPolicy,
	func(p types.SecurityPolicySummary) *aoss.GetSecurityPolicyInput {
		return &aoss.GetSecurityPolicyInput{Name: p.Name, Type: types.SecurityPolicyTypeNetwork}
	},
	func(_ types.SecurityPolicySummary, out *aoss.GetSecurityPolicyOutput) []policy {
		return []policy{{val.Of(out.SecurityPolicyDetail).Policy}}
	})

var policies = kind.Join(accessPolicies, networkPolicies, func(access, network []policy) []policy { return slices.Concat(access, network) })

// readPolicies shares one listing between all collections.
var readPolicies = kind.NewDetail(func(l *kind.Look, c *collection) (err error) {
	c.Policies, err = kind.Fetch(l, policies)
	return err
}, api.For((*aoss.Client).ListAccessPolicies), api.For((*aoss.Client).GetAccessPolicy),
	api.For((*aoss.Client).ListSecurityPolicies), api.For((*aoss.Client).GetSecurityPolicy))
