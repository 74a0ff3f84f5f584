package wafv2

import (
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

func describeSet(d *kind.Draft, e Entity) {
	e.describe(d)
	d.Suspect("no rule matches against it", "a program may keep it up to date, or hold it ready for an attack")
}

type ipSet struct {
	Entity
	Set types.IPSet
}

var _ = kind.Register(kind.Spec[ipSet]{
	Kind:  graph.Kind{Name: "waf-ip-set", Noun: "IP set", Supports: true, Indexed: true, Plumbing: true, Names: kind.Addresses},
	Known: kind.Known{ARNs: "wafv2:*/ipset/*/*", Terraform: "aws_wafv2_ip_set", Stack: "AWS::WAFv2::IPSet", Words: "wafv2ipset"},
	List: kind.Each(scopes, (*wafv2.Client).ListIPSets,
		func(scope types.Scope) *wafv2.ListIPSetsInput { return &wafv2.ListIPSetsInput{Scope: scope} },
		func(scope types.Scope, out *wafv2.ListIPSetsOutput) []ipSet {
			return val.Map(out.IPSets, func(s types.IPSetSummary) ipSet { return ipSet{Entity: Entity{s.ARN, s.Id, s.Name, scope}} })
		}),
	Tags: tags,
	// Once an address is released, a rule that trusts it lets its next holder in.
	Lists: kind.Evidence("addresses", kind.Searched((*wafv2.Client).GetIPSet, ipSet.input),
		ref.ElasticIP, ref.Instance, ref.GlobalAccelerator),
	Describe:  func(d *kind.Draft, s ipSet) { describeSet(d, s.Entity) },
	Price:     kind.Free[ipSet],
	Links:     kind.NoLinks[ipSet](),
	Mentioned: true,
	Delete: kind.DoWithToken(lockToken, (*wafv2.Client).GetIPSet, ipSet.input,
		(*wafv2.Client).DeleteIPSet, func(s ipSet) *wafv2.DeleteIPSetInput {
			return &wafv2.DeleteIPSetInput{Id: s.Id, Name: s.Name, Scope: s.Scope}
		}),
	Restore: kind.Restore[ipSet]{
		Needs: kind.Get((*wafv2.Client).GetIPSet, ipSet.input, func(s *ipSet, out *wafv2.GetIPSetOutput) { s.Set = val.Of(out.IPSet) }),
		Calls: kind.Make((*wafv2.Client).CreateIPSet,
			func(_ *kind.Job, s ipSet) *wafv2.CreateIPSetInput {
				// An empty set must be sent as an empty list.
				return &wafv2.CreateIPSetInput{Name: s.Name, Scope: s.Scope, Description: described(s.Set.Description),
					IPAddressVersion: s.Set.IPAddressVersion, Addresses: append([]string{}, s.Set.Addresses...)}
			},
			func(s *ipSet, out *wafv2.CreateIPSetOutput) {
				s.ARN, s.Id = val.Of(out.Summary).ARN, val.Of(out.Summary).Id
			}),
	},
	Retag: retag,
})

func (s ipSet) input() *wafv2.GetIPSetInput {
	return &wafv2.GetIPSetInput{Id: s.Id, Name: s.Name, Scope: s.Scope}
}

type patternSet struct {
	Entity
	Set types.RegexPatternSet
}

var _ = kind.Register(kind.Spec[patternSet]{
	Kind:  graph.Kind{Name: "waf-pattern-set", Noun: "regex pattern set", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "wafv2:*/regexpatternset/*/*", Terraform: "aws_wafv2_regex_pattern_set", Stack: "AWS::WAFv2::RegexPatternSet"},
	List: kind.Each(scopes, (*wafv2.Client).ListRegexPatternSets,
		func(scope types.Scope) *wafv2.ListRegexPatternSetsInput {
			return &wafv2.ListRegexPatternSetsInput{Scope: scope}
		},
		func(scope types.Scope, out *wafv2.ListRegexPatternSetsOutput) []patternSet {
			return val.Map(out.RegexPatternSets,
				func(s types.RegexPatternSetSummary) patternSet {
					return patternSet{Entity: Entity{s.ARN, s.Id, s.Name, scope}}
				})
		}),
	Tags:     tags,
	Describe: func(d *kind.Draft, s patternSet) { describeSet(d, s.Entity) },
	Price:    kind.Free[patternSet],
	Links:    kind.NoLinks[patternSet](),
	Delete: kind.DoWithToken(lockToken, (*wafv2.Client).GetRegexPatternSet, patternSet.input,
		(*wafv2.Client).DeleteRegexPatternSet, func(s patternSet) *wafv2.DeleteRegexPatternSetInput {
			return &wafv2.DeleteRegexPatternSetInput{Id: s.Id, Name: s.Name, Scope: s.Scope}
		}),
	Restore: kind.Restore[patternSet]{
		Needs: kind.Get((*wafv2.Client).GetRegexPatternSet, patternSet.input,
			func(s *patternSet, out *wafv2.GetRegexPatternSetOutput) { s.Set = val.Of(out.RegexPatternSet) }),
		Calls: kind.Make((*wafv2.Client).CreateRegexPatternSet,
			func(_ *kind.Job, s patternSet) *wafv2.CreateRegexPatternSetInput {
				return &wafv2.CreateRegexPatternSetInput{Name: s.Name, Scope: s.Scope, Description: described(s.Set.Description),
					RegularExpressionList: append([]types.Regex{}, s.Set.RegularExpressionList...)}
			},
			func(s *patternSet, out *wafv2.CreateRegexPatternSetOutput) {
				s.ARN, s.Id = val.Of(out.Summary).ARN, val.Of(out.Summary).Id
			}),
	},
	Retag: retag,
})

func (s patternSet) input() *wafv2.GetRegexPatternSetInput {
	return &wafv2.GetRegexPatternSetInput{Id: s.Id, Name: s.Name, Scope: s.Scope}
}
