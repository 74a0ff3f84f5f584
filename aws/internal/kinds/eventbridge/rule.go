package eventbridge

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Rules are listed for each bus: without a bus's name, AWS lists only those of the default one.
var rulesOnBuses = kind.ContentsOf(buses, bus.shownAs, (*eventbridge.Client).ListRules,
	func(b bus) *eventbridge.ListRulesInput {
		return &eventbridge.ListRulesInput{EventBusName: b.Name, Limit: page}
	},
	func(b bus, out *eventbridge.ListRulesOutput) []types.Rule {
		return val.Map(out.Rules, func(r types.Rule) types.Rule {
			r.EventBusName = b.Name
			return r
		})
	})

var listedRules = rulesOnBuses.Source

type rule struct {
	types.Rule
	targets int
	runners int // how many targets do more than store the events
}

var rules = kind.Join(listedRules, targets, func(all []types.Rule, targets []target) []rule {
	arns := map[string][]*string{}
	for _, t := range targets {
		arns[t.ruleID()] = append(arns[t.ruleID()], t.Arn)
	}
	return val.Map(all, func(listed types.Rule) rule {
		r := rule{Rule: listed}
		r.count(arns[ruleID(r.EventBusName, r.Name)])
		return r
	})
})

func (r *rule) count(targets []*string) {
	for _, arn := range targets {
		r.targets++
		if !strings.Contains(val.Str(arn), ":sqs:") && !strings.Contains(val.Str(arn), ":logs:") {
			r.runners++
		}
	}
}

// ruleID returns the last part of a rule's ARN: "bus/name", or just "name" on the default bus.
func ruleID(bus, name *string) string {
	return strings.TrimPrefix(val.Str(bus)+"/"+val.Str(name), defaultBus+"/")
}

var _ = kind.Register(kind.Spec[rule]{
	Kind:  graph.Kind{Name: "event-rule", Noun: "event rule", Indexed: true, Starter: true},
	Known: kind.Known{ARNs: "events:rule", Terraform: "aws_cloudwatch_event_rule", Stack: "AWS::Events::Rule", Words: "eventbridgerule"},
	List:  rules,
	Find:  kind.FindWith(findRules, api.For((*eventbridge.Client).DescribeRule), api.For((*eventbridge.Client).ListTargetsByRule)),
	Names: kind.Convert(listedRules, func(listed types.Rule) rule { return rule{Rule: listed} }),
	Tags:  tags,
	Describe: func(d *kind.Draft, r rule) {
		d.ID, d.Name, d.ARN = ruleID(r.EventBusName, r.Name), val.Str(r.Name), val.Str(r.Arn)
		d.State(string(r.State), "", "")
		d.Running = r.enabled()
		d.Fact("schedule", val.Str(r.ScheduleExpression))
		describeManaged(d, r.Name, r.ManagedBy)
		// Events that match a disabled rule are dropped, and the sender sees no error. Missed scheduled runs are what a park intends.
		if r.EventPattern != nil && r.targets > 0 {
			d.MayLose = "matching events"
		}
		switch {
		case r.ManagedBy != nil:
		case r.targets == 0:
			d.Suspect("it has no target", "an alarm may count its matches, or code may add targets to it")
		case r.enabled() && r.ScheduleExpression != nil:
			d.Starts = "it invokes its targets on the schedule " + *r.ScheduleExpression
		case r.enabled() && r.runners == 0:
			// A rule that only stores events runs nothing, so it does not show that its owner is alive. Karpenter leaves such rules behind.
			d.Working = "it stores the events that match"
		case r.enabled():
			d.Starts = "it invokes its targets when an event matches"
		}
	},
	Price:  kind.Free[rule],
	Billed: kind.Billed(kind.Traffic("Event-64K-Chunks"), kind.Traffic("Invocation-64K-Chunks")),
	Links: kind.All(
		kind.Blocks(ref.EventBus, "EventBusName", "{a} is on {b}", func(r rule) []string {
			return val.One(val.When(val.Str(r.EventBusName) != defaultBus, val.Str(r.EventBusName)))
		}, kind.Code(refused)),
		kind.RunsUnder("RoleArn", func(r rule) []string { return val.Strs(r.RoleArn) }),
		kind.ManagedBy(ref.EventArchive, "ManagedBy", func(r rule) []string { return []string{archiveOf(r.Name, r.ManagedBy)} }),
	),
	Activity: func(_ *graph.Resource, r rule) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/Events", Dimensions: map[string]string{"RuleName": val.Str(r.Name)},
			Metrics: []kind.Metric{{Name: "TriggeredRules", Noun: "event", SilentWhenIdle: true, Lost: true}}}
		if val.Str(r.EventBusName) != defaultBus {
			gauge.Dimensions["EventBusName"] = val.Str(r.EventBusName)
		}
		if r.enabled() && r.targets > 0 {
			gauge.Standby = "it may be waiting for a rare event or date"
		}
		return gauge
	},
	Delete: kind.Do((*eventbridge.Client).DeleteRule, func(r rule) *eventbridge.DeleteRuleInput {
		return &eventbridge.DeleteRuleInput{Name: r.Name, EventBusName: r.EventBusName, Force: r.ManagedBy != nil}
	}),
	Restore: kind.Restore[rule]{Calls: kind.Do((*eventbridge.Client).PutRule, rule.input)},
	Park: kind.Switch[rule]{
		Off: kind.Do((*eventbridge.Client).DisableRule, func(r rule) *eventbridge.DisableRuleInput {
			return &eventbridge.DisableRuleInput{Name: r.Name, EventBusName: r.EventBusName}
		}),
		On: kind.Writes(
			kind.Do((*eventbridge.Client).EnableRule, func(r rule) *eventbridge.EnableRuleInput {
				return val.When(r.State == types.RuleStateEnabled, eventbridge.EnableRuleInput{Name: r.Name, EventBusName: r.EventBusName})
			}),
			// EnableRule cannot bring back the state in which a rule also matches CloudTrail's read events.
			kind.Do((*eventbridge.Client).PutRule, func(r rule) *eventbridge.PutRuleInput {
				return val.When(r.State == types.RuleStateEnabledWithAllCloudtrailManagementEvents, *r.input())
			})),
	},
	Retag: retag,
})

func (r rule) enabled() bool { return r.State != types.RuleStateDisabled }

func (r rule) input() *eventbridge.PutRuleInput {
	return &eventbridge.PutRuleInput{Name: r.Name, EventBusName: r.EventBusName, Description: r.Description, EventPattern: r.EventPattern,
		ScheduleExpression: r.ScheduleExpression, RoleArn: r.RoleArn, State: r.State}
}

// archiveOf names the archive that manages a rule, if one does.
func archiveOf(rule, managedBy *string) string {
	name, feeds := strings.CutPrefix(val.Str(rule), archiveRule)
	return val.Of(val.When(feeds && managedBy != nil, name))
}

// describeManaged marks a rule, or a rule's target, that an AWS service manages. Deleting it needs Force.
func describeManaged(d *kind.Draft, rule, managedBy *string) {
	if managedBy == nil {
		return
	}
	d.Default, d.ForGood = true, "only "+*managedBy+" can make it"
	if archiveOf(rule, managedBy) == "" {
		d.Breaks = *managedBy + " manages it, and may still need it"
	}
}

// findRules describes each rule by name, so that a poll need not read the targets of every other rule on the bus.
func findRules(l *kind.Look, known []rule) ([]rule, error) {
	return api.Gather(known, func(was rule) ([]rule, error) {
		out, err := api.Call(l.Ctx, l.Site, (*eventbridge.Client).DescribeRule,
			&eventbridge.DescribeRuleInput{Name: was.Name, EventBusName: was.EventBusName})
		if err != nil {
			return nil, api.UnlessGone(err)
		}
		r := rule{Rule: types.Rule{Name: out.Name, EventBusName: was.EventBusName, Arn: out.Arn, Description: out.Description, State: out.State,
			EventPattern: out.EventPattern, ScheduleExpression: out.ScheduleExpression, RoleArn: out.RoleArn, ManagedBy: out.ManagedBy}}
		err = api.Pages(l.Ctx, l.Site, (*eventbridge.Client).ListTargetsByRule, targetsInput(was.Rule),
			func(out *eventbridge.ListTargetsByRuleOutput) bool {
				r.count(val.Map(out.Targets, func(t types.Target) *string { return t.Arn }))
				return true
			})
		return []rule{r}, api.UnlessGone(err)
	})
}
