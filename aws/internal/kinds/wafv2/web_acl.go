package wafv2

import (
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type webACL struct {
	Entity
	ACL     types.WebACL
	Logging *types.LoggingConfiguration
}

var webACLs = kind.Each(scopes, (*wafv2.Client).ListWebACLs,
	func(scope types.Scope) *wafv2.ListWebACLsInput { return &wafv2.ListWebACLsInput{Scope: scope} },
	func(scope types.Scope, out *wafv2.ListWebACLsOutput) []webACL {
		return val.Map(out.WebACLs, func(s types.WebACLSummary) webACL { return webACL{Entity: Entity{s.ARN, s.Id, s.Name, scope}} })
	})

var logKinds = []ref.Kind{ref.LogGroup, ref.S3Bucket, ref.FirehoseStream}

var _ = kind.Register(kind.Spec[webACL]{
	Kind:  graph.Kind{Name: "web-acl", Noun: "web ACL", Supports: true, Indexed: true, Differs: []string{"ACL.Capacity"}},
	Known: kind.Known{ARNs: "wafv2:*/webacl/*/*", Terraform: "aws_wafv2_web_acl", Stack: "AWS::WAFv2::WebACL", Words: "wafv2webacl"},
	List:  webACLs,
	Tags:  tags,
	Details: kind.Details(
		kind.Shows("rules", kind.Get((*wafv2.Client).GetWebACL, webACL.input,
			func(a *webACL, out *wafv2.GetWebACLOutput) { a.ACL = val.Of(out.WebACL) }), ref.WAFIPSet, ref.WAFPatternSet, ref.WAFRuleGroup),
		kind.Shows("logging", kind.Get((*wafv2.Client).GetLoggingConfiguration,
			func(a webACL) *wafv2.GetLoggingConfigurationInput {
				return &wafv2.GetLoggingConfigurationInput{ResourceArn: a.ARN}
			},
			func(a *webACL, out *wafv2.GetLoggingConfigurationOutput) { a.Logging = out.LoggingConfiguration }), logKinds...),
		checkOptionalTypes),
	Secrets: matchedText,
	Describe: func(d *kind.Draft, a webACL) {
		a.describe(d)
		d.Fact("rules", strconv.Itoa(len(a.ACL.Rules)))
		if len(a.ACL.PreProcessFirewallManagerRuleGroups)+len(a.ACL.PostProcessFirewallManagerRuleGroups) > 0 {
			d.ForGood = "only Firewall Manager can give it the rule groups that it added"
		}
		switch {
		case a.ACL.ManagedByFirewallManager:
			d.Locked = "Firewall Manager manages it"
		case a.Scope == types.ScopeCloudfront:
			d.Suspect("it protects nothing", "a tenant of a distribution may use it")
		default:
			d.Suspect("it protects nothing", "an ingress or a deployment may be about to attach it")
		}
	},
	Price: func(a webACL) kind.Cost {
		return kind.Charged("WebACLV2", 1, 5).Plus(kind.Charged("RuleV2", float64(len(a.ACL.Rules)), 1))
	},
	Billed: kind.Billed(kind.Months("WebACLV2", ""), kind.Months("RuleV2", "rule"), kind.Uncounted("AMR-*"),
		kind.Traffic("RequestV2*")),
	Links: kind.All(
		kind.Within(func(a webACL) []types.Statement { return statements(a.ACL.Rules) }, setLinks,
			kind.Blocks(ref.WAFRuleGroup, "Rules", "{a} applies {b}",
				func(s types.Statement) []string { return val.Strs(val.Of(s.RuleGroupReferenceStatement).ARN) }, inRules...)),
		kind.UsesARNs(logKinds, "LogDestinationConfigs", "{a} logs to {b}",
			func(a webACL) []string { return val.Of(a.Logging).LogDestinationConfigs }),
	),
	Delete: kind.DoWithToken(lockToken, (*wafv2.Client).GetWebACL, webACL.input,
		(*wafv2.Client).DeleteWebACL, func(a webACL) *wafv2.DeleteWebACLInput {
			return &wafv2.DeleteWebACLInput{Id: a.Id, Name: a.Name, Scope: a.Scope}
		}),
	Restore: kind.Restore[webACL]{Without: rulesDoWithout, Calls: kind.Writes(
		kind.Make((*wafv2.Client).CreateWebACL, createWebACL,
			func(a *webACL, out *wafv2.CreateWebACLOutput) {
				a.ARN, a.Id = val.Of(out.Summary).ARN, val.Of(out.Summary).Id
			}),
		kind.Do((*wafv2.Client).PutLoggingConfiguration, func(a webACL) *wafv2.PutLoggingConfigurationInput {
			logging := val.Of(a.Logging)
			logging.ResourceArn = a.ARN
			return val.When(a.Logging != nil, wafv2.PutLoggingConfigurationInput{LoggingConfiguration: &logging})
		}))},
	Retag: retag,
})

func (a webACL) input() *wafv2.GetWebACLInput {
	return &wafv2.GetWebACLInput{Id: a.Id, Name: a.Name, Scope: a.Scope}
}

func createWebACL(_ *kind.Job, a webACL) *wafv2.CreateWebACLInput {
	was := a.ACL
	return &wafv2.CreateWebACLInput{
		Name: a.Name, Scope: a.Scope, Description: described(was.Description), DefaultAction: was.DefaultAction, Rules: was.Rules,
		VisibilityConfig: was.VisibilityConfig, AnalyticsConfig: was.AnalyticsConfig, ApplicationConfig: was.ApplicationConfig,
		AssociationConfig: was.AssociationConfig, CaptchaConfig: was.CaptchaConfig, ChallengeConfig: was.ChallengeConfig,
		CustomResponseBodies: was.CustomResponseBodies, DataProtectionConfig: was.DataProtectionConfig, TokenDomains: was.TokenDomains,
		MonetizationConfig: was.MonetizationConfig, OnSourceDDoSProtectionConfig: was.OnSourceDDoSProtectionConfig,
	}
}

// described leaves out an empty description, which AWS returns and does not accept.
func described(description *string) *string {
	return val.When(val.Str(description) != "", val.Str(description))
}
