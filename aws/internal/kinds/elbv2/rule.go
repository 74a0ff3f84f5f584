package elbv2

import (
	"strconv"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type rule struct {
	types.Rule
	Listener listener
	hadQuery bool // see withoutQueries
}

var _ = kind.Register(kind.Spec[rule]{
	Kind: graph.Kind{Name: "listener-rule", Noun: "listener rule", Indexed: true, Plumbing: true, Differs: []string{"Listener"}},
	Known: kind.Known{ARNs: "elasticloadbalancing:listener-rule", Terraform: "aws_lb_listener_rule",
		Stack: "AWS::ElasticLoadBalancingV2::ListenerRule"},
	List: kind.Each(listeners, (*elb.Client).DescribeRules,
		func(l listener) *elb.DescribeRulesInput {
			return val.When(l.speaksHTTP() || l.OfDualstackNLB, elb.DescribeRulesInput{ListenerArn: l.ListenerArn, PageSize: page})
		},
		func(l listener, out *elb.DescribeRulesOutput) []rule {
			l.DefaultActions, l.Certificates = nil, nil
			return val.Map(out.Rules, func(r types.Rule) rule {
				found := rule{Rule: r, Listener: l}
				found.Actions, found.hadQuery = withoutQueries(r.Actions)
				return found
			})
		}),
	Find:    kind.Under(listeners, func(r rule) listener { return r.Listener }),
	Holders: rulesAround,
	Tags:    tags,
	Retag:   retag,
	// A header or query condition often holds the secret by which a load balancer checks that a request came through its CDN.
	Secrets: append([]string{"HttpHeaderConfig", "QueryStringConfig"}, actionSecrets...),
	// This only repeats its listener.
	Provenance: []string{"Listener"},
	Describe: func(d *kind.Draft, r rule) {
		d.ID, d.ARN, d.VPC = val.Str(r.RuleArn), val.Str(r.RuleArn), val.Str(r.Listener.VpcId)
		d.Name = val.Str(r.Priority) + " of " + r.Listener.label()
		d.Gone = val.Of(r.IsDefault) // the default rule is treated as the listener itself
		d.Rank = int(val.Of(r.priority()))
		d.WouldLack(r.hadQuery, lacksQuery)
		describeActions(d, r.Listener, r.Actions)
	},
	Price: kind.Free[rule],
	Links: kind.All(
		kind.Refine(kind.PartOf(ref.Listener, "RuleArn", func(r rule) []string { return val.Strs(r.Listener.ListenerArn) }),
			func(_ *kind.Draft, r rule, link *graph.Link) { link.Protects = protection(r.Actions) }),
		kind.Within(func(r rule) []types.Action { return r.Actions }, actionLinks("Actions")),
	),
	Delete: kind.Do((*elb.Client).DeleteRule, func(r rule) *elb.DeleteRuleInput {
		return &elb.DeleteRuleInput{RuleArn: r.RuleArn}
	}),
	Restore: kind.Restore[rule]{Without: actionsDoWithout, Calls: kind.Make((*elb.Client).CreateRule,
		func(_ *kind.Job, r rule) *elb.CreateRuleInput {
			return &elb.CreateRuleInput{
				ListenerArn: r.Listener.ListenerArn, Priority: r.priority(), Conditions: val.Map(r.Conditions, conditionToSend),
				Actions: val.Map(r.Actions, actionToSend), Transforms: r.Transforms,
			}
		},
		func(r *rule, out *elb.CreateRuleOutput) {
			for _, made := range out.Rules {
				r.RuleArn = made.RuleArn
			}
		})},
})

func (r rule) priority() *int32 {
	number, err := strconv.ParseInt(val.Str(r.Priority), 10, 32)
	return val.When(err == nil, int32(number))
}

// conditionToSend drops a condition's older Values form. AWS returns both forms, but accepts only one.
func conditionToSend(c types.RuleCondition) types.RuleCondition {
	if c.HostHeaderConfig != nil || c.PathPatternConfig != nil {
		c.Values, c.RegexValues = nil, nil
	}
	return c
}
