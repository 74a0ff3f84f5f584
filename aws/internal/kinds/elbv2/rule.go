package elbv2

import (
	"cmp"
	"strconv"
	"strings"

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
}

var _ = kind.Register(kind.Spec[rule]{
	Kind: graph.Kind{Name: "listener-rule", Noun: "listener rule", Indexed: true, Traits: plumbing},
	Known: kind.Known{ARNs: "elasticloadbalancing:listener-rule", Terraform: "aws_lb_listener_rule",
		Stack: "AWS::ElasticLoadBalancingV2::ListenerRule"},
	List: kind.Each(listeners, (*elb.Client).DescribeRules,
		func(l listener) *elb.DescribeRulesInput {
			hasRules := strings.HasPrefix(string(l.Protocol), "HTTP") || l.OfDualstackNLB
			return val.When(hasRules, elb.DescribeRulesInput{ListenerArn: l.ListenerArn, PageSize: page})
		},
		func(l listener, out *elb.DescribeRulesOutput) []rule {
			l.DefaultActions, l.Certificates = nil, nil
			return val.Map(out.Rules, func(r types.Rule) rule { return rule{r, l} })
		}),
	Find:  kind.Under(listeners, func(r rule) listener { return r.Listener }),
	Tags:  tags,
	Retag: retag,
	// A header or a query is how a load balancer checks that a request came through its CDN.
	Secrets: append([]string{"HttpHeaderConfig", "QueryStringConfig"}, actionSecrets...),
	Describe: func(d *kind.Draft, r rule) {
		d.ID, d.ARN, d.VPC = val.Str(r.RuleArn), val.Str(r.RuleArn), val.Str(r.Listener.VpcId)
		d.Name = val.Str(r.Priority) + " of " + r.Listener.label()
		d.Gone = val.Of(r.IsDefault) // that one is the listener itself
		describeActions(d, r.Listener, r.Actions)
	},
	Price: kind.Free[rule],
	Links: kind.All(
		kind.PartOf(ref.Listener, "RuleArn", func(r rule) []string { return val.Strs(r.Listener.ListenerArn) }),
		kind.Within(func(r rule) []types.Action { return r.Actions }, actionLinks("Actions")),
	),
	Delete: kind.Do((*elb.Client).DeleteRule, func(r rule) *elb.DeleteRuleInput {
		return &elb.DeleteRuleInput{RuleArn: r.RuleArn}
	}),
	Restore: kind.Restore[rule]{Calls: kind.Make((*elb.Client).CreateRule,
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

// conditionToSend drops the older spelling of a condition. AWS reports both, and takes only one.
func conditionToSend(c types.RuleCondition) types.RuleCondition {
	if c.HostHeaderConfig != nil || c.PathPatternConfig != nil {
		c.Values, c.RegexValues = nil, nil
	}
	return c
}

// actionToSend does the same for the target group of an action.
func actionToSend(a types.Action) types.Action {
	if a.TargetGroupArn != nil && !val.Of(val.Of(val.Of(a.ForwardConfig).TargetGroupStickinessConfig).Enabled) {
		a.ForwardConfig = nil
	}
	return a
}

var actionSecrets = []string{"AuthenticationRequestExtraParams"}

func actionLinks(field string) kind.Links[types.Action] {
	return kind.Blocks(ref.TargetGroup, field, "{a} forwards to {b}", func(a types.Action) []string {
		groups := val.Map(val.Of(a.ForwardConfig).TargetGroups, func(t types.TargetGroupTuple) string { return val.Str(t.TargetGroupArn) })
		return append(groups, val.Str(a.TargetGroupArn))
	}, kind.Code(resourceInUse), kind.SweepsB)
}

func describeActions(d *kind.Draft, on listener, actions []types.Action) {
	// The Kubernetes controller gives every load balancer a closing 404, and often a redirect to its own HTTPS port.
	// Neither serves anyone by itself.
	routine := ofKubernetes(balancerName(val.Str(on.LoadBalancerArn)))
	for _, a := range actions {
		host, status := cmp.Or(val.Str(val.Of(a.RedirectConfig).Host), "#{host}"), val.Str(val.Of(a.FixedResponseConfig).StatusCode)
		switch {
		case a.Type == types.ActionTypeEnumRedirect && (!routine || host != "#{host}"):
			d.Working = "it answers by itself, with a redirect"
		case a.Type == types.ActionTypeEnumFixedResponse && (!routine || status != "404"):
			d.Working = "it answers by itself, with a fixed response"
		case a.Type == types.ActionTypeEnumAuthenticateOidc:
			d.ForGood = "AWS does not give out the client secret of its sign-in action"
		}
	}
}
