package ec2

import (
	"slices"
	"strings"

	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// dnsFilter is a DNS Firewall rule group that filters a VPC's queries. AWS drops the association with the VPC.
type dnsFilter struct {
	FirewallRuleGroupId, Name *string
	Priority                  *int32
	MutationProtection        types.MutationProtectionStatus
}

var readDNSFilters = kind.Details(
	kind.Get((*resolver.Client).ListFirewallRuleGroupAssociations,
		func(v vpc) *resolver.ListFirewallRuleGroupAssociationsInput {
			return &resolver.ListFirewallRuleGroupAssociationsInput{VpcId: v.VpcId}
		},
		func(v *vpc, out *resolver.ListFirewallRuleGroupAssociationsOutput) {
			for _, a := range out.FirewallRuleGroupAssociations {
				if val.Str(a.ManagedOwnerName) == "" { // Firewall Manager recreates the associations that it manages
					v.DNSFilters = append(v.DNSFilters, dnsFilter{a.FirewallRuleGroupId, a.Name, a.Priority, a.MutationProtection})
				}
			}
		}),
	kind.Get((*resolver.Client).GetFirewallConfig,
		func(v vpc) *resolver.GetFirewallConfigInput {
			return val.When(len(v.DNSFilters) > 0, resolver.GetFirewallConfigInput{ResourceId: v.VpcId})
		},
		func(v *vpc, out *resolver.GetFirewallConfigOutput) {
			v.DNSFailsOpen = val.Of(out.FirewallConfig).FirewallFailOpen == types.FirewallFailOpenStatusEnabled
		}))

// filterDNSAgain restores DNS Firewall as part of the VPC's own step, so nothing is restored into the VPC unless it succeeds.
var filterDNSAgain = kind.Writes(
	kind.DoEach((*resolver.Client).AssociateFirewallRuleGroup, func(v vpc) []resolver.AssociateFirewallRuleGroupInput {
		return val.Map(v.DNSFilters, func(f dnsFilter) resolver.AssociateFirewallRuleGroupInput {
			sameEachTime := "unsnarl-undo-" + val.Str(v.VpcId) + "-" + val.Str(f.FirewallRuleGroupId)
			return resolver.AssociateFirewallRuleGroupInput{CreatorRequestId: &sameEachTime, VpcId: v.VpcId,
				FirewallRuleGroupId: f.FirewallRuleGroupId, Name: f.Name, Priority: f.Priority, MutationProtection: f.MutationProtection}
		})
	}),
	kind.Do((*resolver.Client).UpdateFirewallConfig, func(v vpc) *resolver.UpdateFirewallConfigInput {
		return val.When(v.DNSFailsOpen, resolver.UpdateFirewallConfigInput{ResourceId: v.VpcId,
			FirewallFailOpen: types.FirewallFailOpenStatusEnabled})
	}))

var (
	dnssecConfigs = kind.List[types.ResolverDnssecConfig]((*resolver.Client).ListResolverDnssecConfigs,
		&resolver.ListResolverDnssecConfigsInput{})
	resolverConfigs = kind.List[types.ResolverConfig]((*resolver.Client).ListResolverConfigs, &resolver.ListResolverConfigsInput{})
)

var readResolverSettings = kind.NewDetail(func(l *kind.Look, v *vpc) error {
	signing, signingErr := kind.Fetch(l, dnssecConfigs)
	v.ValidatesDNSSEC = slices.ContainsFunc(signing, func(c types.ResolverDnssecConfig) bool {
		return val.Str(c.ResourceId) == val.Str(v.VpcId) && strings.HasPrefix(string(c.ValidationStatus), "ENABL")
	})
	reverse, reverseErr := kind.Fetch(l, resolverConfigs)
	v.NoReverseRules = slices.ContainsFunc(reverse, func(c types.ResolverConfig) bool {
		return val.Str(c.ResourceId) == val.Str(v.VpcId) && strings.HasPrefix(string(c.AutodefinedReverse), "DISABL")
	})
	return api.Worst(signingErr, reverseErr)
}, api.For((*resolver.Client).ListResolverDnssecConfigs), api.For((*resolver.Client).ListResolverConfigs))

var resolveAsBefore = kind.Writes(
	kind.Do((*resolver.Client).UpdateResolverDnssecConfig, func(v vpc) *resolver.UpdateResolverDnssecConfigInput {
		return val.When(v.ValidatesDNSSEC, resolver.UpdateResolverDnssecConfigInput{ResourceId: v.VpcId, Validation: types.ValidationEnable})
	}),
	kind.Do((*resolver.Client).UpdateResolverConfig, func(v vpc) *resolver.UpdateResolverConfigInput {
		off := resolver.UpdateResolverConfigInput{ResourceId: v.VpcId, AutodefinedReverseFlag: types.AutodefinedReverseFlagDisable}
		return val.When(v.NoReverseRules, off)
	}))
