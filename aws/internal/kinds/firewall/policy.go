package firewall

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/networkfirewall"
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type policy struct {
	types.FirewallPolicyResponse
	Rules *types.FirewallPolicy // searched for names and addresses, and never stored
}

var policyARNs = kind.List[types.FirewallPolicyMetadata]((*networkfirewall.Client).ListFirewallPolicies,
	&networkfirewall.ListFirewallPoliciesInput{})

var _ = kind.Register(kind.Spec[policy]{
	Kind: graph.Kind{Name: "firewall-policy", Noun: "firewall policy", Indexed: true, Wait: 20 * time.Second,
		Plumbing: true},
	Known: kind.Known{
		ARNs: "network-firewall:firewall-policy", Terraform: "aws_networkfirewall_firewall_policy", Stack: "AWS::NetworkFirewall::FirewallPolicy",
	},
	List: kind.Each(policyARNs, (*networkfirewall.Client).DescribeFirewallPolicy,
		func(p types.FirewallPolicyMetadata) *networkfirewall.DescribeFirewallPolicyInput {
			return &networkfirewall.DescribeFirewallPolicyInput{FirewallPolicyArn: p.Arn}
		},
		func(_ types.FirewallPolicyMetadata, out *networkfirewall.DescribeFirewallPolicyOutput) []policy {
			return val.Map(val.One(out.FirewallPolicyResponse), func(p types.FirewallPolicyResponse) policy { return policy{p, out.FirewallPolicy} })
		}),
	Find: kind.Under(policyARNs, func(p policy) types.FirewallPolicyMetadata {
		return types.FirewallPolicyMetadata{Arn: p.FirewallPolicyArn}
	}),
	Tags:    kind.TagsInline,
	Secrets: []string{"Rules"},
	Describe: func(d *kind.Draft, p policy) {
		d.ID, d.Name, d.ARN = val.Str(p.FirewallPolicyArn), val.Str(p.FirewallPolicyName), val.Str(p.FirewallPolicyArn)
		d.Version = val.Str(p.FirewallPolicyId)
		d.State(string(p.FirewallPolicyStatus), "", "DELETING")
		arn, _ := names.ParseARN(d.ARN)
		d.Owner(&arn.Account)
		if val.Of(p.NumberOfAssociations) == 0 {
			d.Suspect("no firewall enforces it", "it may be shared with other accounts for their firewalls")
		}
	},
	Price: kind.Free[policy],
	Links: kind.EncryptedWith("EncryptionConfiguration", func(p policy) *string { return val.Of(p.EncryptionConfiguration).KeyId }),
	Delete: kind.Do((*networkfirewall.Client).DeleteFirewallPolicy, func(p policy) *networkfirewall.DeleteFirewallPolicyInput {
		return &networkfirewall.DeleteFirewallPolicyInput{FirewallPolicyArn: p.FirewallPolicyArn}
	}),
	Retag: retag,
	Watch: "network-firewall describe-firewall-policy --firewall-policy-arn {id} --query FirewallPolicyResponse.FirewallPolicyId",
})
