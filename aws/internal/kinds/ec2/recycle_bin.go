package ec2

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/rbin"
	"github.com/aws/aws-sdk-go-v2/service/rbin/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Recycle Bin has no kind: unsnarl only reads its rules.
var _ = api.Register(api.Service{IAM: "rbin", CLI: "rbin", Calls: api.Limit{Burst: 20, Refill: 5}, Sparse: true}, rbin.NewFromConfig)

type retentionRule = rbin.GetRuleOutput

// readRetention reads how many days Recycle Bin would keep a resource. A rule that cannot be read is assumed not to keep it.
func readRetention[T any](sort types.ResourceType, store func(item *T, days int32)) kind.Detail[T] {
	listed := kind.List[types.RuleSummary]((*rbin.Client).ListRules, &rbin.ListRulesInput{ResourceType: sort})
	rules := kind.Each(listed, (*rbin.Client).GetRule,
		func(r types.RuleSummary) *rbin.GetRuleInput { return &rbin.GetRuleInput{Identifier: r.Identifier} },
		func(_ types.RuleSummary, out *rbin.GetRuleOutput) []retentionRule { return []retentionRule{*out} })
	return kind.Optional(kind.NewDetail(func(l *kind.Look, item *T) error {
		all, err := kind.Fetch(l, rules)
		var days int32
		for _, rule := range all {
			if rule.ResourceType == sort && retains(rule, kind.TagsOf(*item)) {
				days = max(days, val.Of(val.Of(rule.RetentionPeriod).RetentionPeriodValue))
			}
		}
		store(item, days)
		return err
	}, api.For((*rbin.Client).ListRules), api.For((*rbin.Client).GetRule)))
}

// retains reports whether a rule covers a resource with these tags. A rule's tag with no value is read so that the rule covers the least.
func retains(rule retentionRule, tags map[string]string) bool {
	has := func(tag types.ResourceTag) bool {
		value, tagged := tags[val.Str(tag.ResourceTagKey)]
		return tagged && value == val.Str(tag.ResourceTagValue)
	}
	excludes := func(tag types.ResourceTag) bool {
		_, tagged := tags[val.Str(tag.ResourceTagKey)]
		return has(tag) || tagged && val.Str(tag.ResourceTagValue) == ""
	}
	switch {
	case rule.Status != types.RuleStatusAvailable:
		return false
	case len(rule.ResourceTags) > 0:
		return slices.ContainsFunc(rule.ResourceTags, has)
	}
	return !slices.ContainsFunc(rule.ExcludeResourceTags, excludes)
}

func describeRetention(d *kind.Draft, days int32) {
	if days > 0 {
		d.Recycled = "Recycle Bin keeps it for " + text.Count(int(days), "day") + ", and until then an undo restores it"
	}
}

// describeOnlyRetention is describeRetention for a kind that can be restored only from Recycle Bin.
func describeOnlyRetention(d *kind.Draft, days int32) {
	describeRetention(d, days)
	if days == 0 {
		d.ForGood = "no Recycle Bin rule is known to cover it"
	}
}

// fromBin restores a resource from Recycle Bin, with its original id.
func fromBin[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I) kind.Write[T] {
	return kind.NewWrite(func(j *kind.Job, item *T) error {
		_, err := api.Call(j.Ctx, j.Site, m, input(*item))
		return leftTheBin(err)
	}, nil, api.For(m))
}

func leftTheBin(err error) error {
	if errors.Is(err, graph.ErrGone) {
		return fmt.Errorf("it is not in Recycle Bin, whose time for it may be over: %w", err)
	}
	return err
}
