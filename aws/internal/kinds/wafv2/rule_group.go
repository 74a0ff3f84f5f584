package wafv2

import (
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type ruleGroup struct {
	Entity
	Group  types.RuleGroup
	Shared bool // it has a policy that lets other accounts apply it
}

var _ = kind.Register(kind.Spec[ruleGroup]{
	Kind: graph.Kind{Name: "waf-rule-group", Noun: "WAF rule group", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "wafv2:*/rulegroup/*/*", Terraform: "aws_wafv2_rule_group", Stack: "AWS::WAFv2::RuleGroup",
		Words: "wafv2rulegroup"},
	List: kind.Each(scopes, (*wafv2.Client).ListRuleGroups,
		func(scope types.Scope) *wafv2.ListRuleGroupsInput { return &wafv2.ListRuleGroupsInput{Scope: scope} },
		func(scope types.Scope, out *wafv2.ListRuleGroupsOutput) []ruleGroup {
			return val.Map(out.RuleGroups, func(s types.RuleGroupSummary) ruleGroup { return ruleGroup{Entity: Entity{s.ARN, s.Id, s.Name, scope}} })
		}),
	Tags: tags,
	Details: kind.Get((*wafv2.Client).GetRuleGroup, ruleGroup.input,
		func(g *ruleGroup, out *wafv2.GetRuleGroupOutput) { g.Group = val.Of(out.RuleGroup) }),
	Secrets: matchedText,
	Describe: func(d *kind.Draft, g ruleGroup) {
		g.describe(d)
		d.Fact("rules", strconv.Itoa(len(g.Group.Rules)))
		d.WouldLack(g.Shared, "the policy that shares it with other accounts")
		d.Suspect("no web ACL applies it", "it may be shared with another account")
	},
	Price:  func(g ruleGroup) kind.Cost { return kind.Charged("RuleV2", float64(len(g.Group.Rules)), 1) },
	Billed: kind.Billed(kind.Months("RuleV2", "rule")),
	Links:  kind.Within(func(g ruleGroup) []types.Statement { return statements(g.Group.Rules) }, setLinks),
	Delete: kind.DoWithToken(lockToken, (*wafv2.Client).GetRuleGroup, ruleGroup.input,
		(*wafv2.Client).DeleteRuleGroup, func(g ruleGroup) *wafv2.DeleteRuleGroupInput {
			return &wafv2.DeleteRuleGroupInput{Id: g.Id, Name: g.Name, Scope: g.Scope}
		}),
	Restore: kind.Restore[ruleGroup]{
		Needs: kind.Minor("any policy that shares it", kind.Get((*wafv2.Client).GetPermissionPolicy,
			func(g ruleGroup) *wafv2.GetPermissionPolicyInput {
				return &wafv2.GetPermissionPolicyInput{ResourceArn: g.ARN}
			},
			func(g *ruleGroup, out *wafv2.GetPermissionPolicyOutput) { g.Shared = val.Str(out.Policy) != "" })),
		Without: rulesDoWithout,
		Calls: kind.Make((*wafv2.Client).CreateRuleGroup,
			func(_ *kind.Job, g ruleGroup) *wafv2.CreateRuleGroupInput {
				was := g.Group
				return &wafv2.CreateRuleGroupInput{Name: g.Name, Scope: g.Scope, Capacity: was.Capacity, Rules: was.Rules,
					Description: described(was.Description), VisibilityConfig: was.VisibilityConfig,
					CustomResponseBodies: was.CustomResponseBodies, MonetizationConfig: was.MonetizationConfig}
			},
			func(g *ruleGroup, out *wafv2.CreateRuleGroupOutput) {
				g.ARN, g.Id = val.Of(out.Summary).ARN, val.Of(out.Summary).Id
			}),
	},
	Retag: retag,
})

func (g ruleGroup) input() *wafv2.GetRuleGroupInput {
	return &wafv2.GetRuleGroupInput{Id: g.Id, Name: g.Name, Scope: g.Scope}
}

// A rule is still restored if a URL in its custom response was stored without its query string: it blocks the same requests.
var rulesDoWithout = []string{"Content"}

// matchedText may be a shared secret: a rule often lets through only the requests that carry one in a header.
var matchedText = []string{"SearchString", "RegexString", "InsertHeaders"}

// statements returns the rules' statements, including nested ones.
func statements(rules []types.Rule) []types.Statement {
	all := val.Flat(rules, func(r types.Rule) []types.Statement { return val.One(r.Statement) })
	for i := 0; i < len(all); i++ {
		s := all[i]
		all = append(all, slices.Concat(
			val.Of(s.AndStatement).Statements, val.Of(s.OrStatement).Statements, val.One(val.Of(s.NotStatement).Statement),
			val.One(val.Of(s.RateBasedStatement).ScopeDownStatement), val.One(val.Of(s.ManagedRuleGroupStatement).ScopeDownStatement))...)
	}
	return all
}

// inRules are the options of a rule's link to a set or group. A rule would match other requests without it, so an undo needs both.
var inRules = []kind.Option{kind.Code(associated), kind.Boundary, kind.Needed}

var setLinks = kind.All(
	kind.Blocks(ref.WAFIPSet, "Rules", "{a} matches against {b}",
		func(s types.Statement) []string { return val.Strs(val.Of(s.IPSetReferenceStatement).ARN) }, inRules...),
	kind.Blocks(ref.WAFPatternSet, "Rules", "{a} matches against {b}",
		func(s types.Statement) []string { return val.Strs(val.Of(s.RegexPatternSetReferenceStatement).ARN) }, inRules...),
)
