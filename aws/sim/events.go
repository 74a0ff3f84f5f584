package sim

import (
	"cmp"
	"slices"

	events "github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	schedulertypes "github.com/aws/aws-sdk-go-v2/service/scheduler/types"
)

// All rules are on the default bus, and all schedules in the default group. The note field holds the schedule expression.

func (a *Account) newRule(name, expression, state string) *resource {
	return &resource{kind: kRule, id: name, arn: a.arn("events", "rule/"+name), note: expression, state: state}
}

func newRuleTarget(rule *resource, id, arn string) *resource {
	return &resource{kind: kRuleTarget, id: rule.id + "/" + id, name: id, parent: rule, address: arn}
}

func (a *Account) setState(k kind, id *string, state string) error {
	return a.change(k, id, func(r *resource) error {
		r.state = state
		return nil
	})
}

func (a *Account) serveRules() {
	serve(a, func(*events.ListEventBusesInput) (*events.ListEventBusesOutput, error) {
		return &events.ListEventBusesOutput{EventBuses: []types.EventBus{{Name: new("default")}}}, nil
	})
	serve(a, func(in *events.ListRulesInput) (*events.ListRulesOutput, error) {
		rows, next := a.page(a.all(kRule), in.NextToken)
		return &events.ListRulesOutput{NextToken: next, Rules: each(rows, func(r *resource) types.Rule {
			return types.Rule{Name: r.ref(), Arn: new(r.arn), ScheduleExpression: new(r.note), State: types.RuleState(r.state)}
		})}, nil
	})
	serve(a, func(in *events.DescribeRuleInput) (*events.DescribeRuleOutput, error) {
		return answerWith(a, kRule, in.Name, func(r *resource) events.DescribeRuleOutput {
			return events.DescribeRuleOutput{Name: r.ref(), Arn: new(r.arn), ScheduleExpression: new(r.note), State: types.RuleState(r.state)}
		})
	})
	serve(a, func(in *events.PutRuleInput) (*events.PutRuleOutput, error) {
		r := a.byKey[key{kRule, text(in.Name)}]
		if !r.live() {
			r = a.create(a.newRule(text(in.Name), "", ""), nil)
		}
		r.note, r.state = text(in.ScheduleExpression), string(cmp.Or(in.State, types.RuleStateEnabled))
		return &events.PutRuleOutput{RuleArn: new(r.arn)}, nil
	})
	serve(a, func(in *events.DeleteRuleInput) (*events.DeleteRuleOutput, error) {
		return nil, ignoreMissing(a.destroy(kRule, in.Name, func(r *resource) error {
			if len(a.users(r, kRuleTarget)) > 0 {
				return refuse("ValidationException", "Rule can't be deleted since it has targets.")
			}
			return nil
		}))
	})
	serve(a, func(in *events.DisableRuleInput) (*events.DisableRuleOutput, error) {
		return nil, a.setState(kRule, in.Name, "DISABLED")
	})
	serve(a, func(in *events.EnableRuleInput) (*events.EnableRuleOutput, error) {
		return nil, a.setState(kRule, in.Name, "ENABLED")
	})
	serve(a, func(in *events.ListTagsForResourceInput) (*events.ListTagsForResourceOutput, error) {
		return answerWith(a, kRule, in.ResourceARN, func(r *resource) events.ListTagsForResourceOutput {
			return events.ListTagsForResourceOutput{Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })}
		})
	})
	serve(a, func(in *events.TagResourceInput) (*events.TagResourceOutput, error) {
		add := tagsFrom(in.Tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(kRule, a.idOf(kRule, in.ResourceARN), add, nil)
	})
	serve(a, func(in *events.UntagResourceInput) (*events.UntagResourceOutput, error) {
		return nil, a.retag(kRule, a.idOf(kRule, in.ResourceARN), nil, in.TagKeys)
	})
	serve(a, a.listRuleTargets)
	serve(a, a.putRuleTargets)
	serve(a, a.removeRuleTargets)
}

func (a *Account) listRuleTargets(in *events.ListTargetsByRuleInput) (*events.ListTargetsByRuleOutput, error) {
	return answerWith(a, kRule, in.Rule, func(rule *resource) events.ListTargetsByRuleOutput {
		return events.ListTargetsByRuleOutput{Targets: each(a.users(rule, kRuleTarget), func(r *resource) types.Target {
			return types.Target{Id: new(r.name), Arn: new(r.address)}
		})}
	})
}

func (a *Account) putRuleTargets(in *events.PutTargetsInput) (*events.PutTargetsOutput, error) {
	return nil, a.change(kRule, in.Rule, func(rule *resource) error {
		for _, t := range in.Targets {
			target := newRuleTarget(rule, text(t.Id), text(t.Arn))
			old := a.byKey[key{kRuleTarget, target.id}]
			if old.live() {
				old.address = target.address
			} else {
				a.create(target, nil)
			}
		}
		return nil
	})
}

func (a *Account) removeRuleTargets(in *events.RemoveTargetsInput) (*events.RemoveTargetsOutput, error) {
	return nil, a.change(kRule, in.Rule, func(rule *resource) error {
		for _, target := range a.users(rule, kRuleTarget) {
			if slices.Contains(in.Ids, target.name) {
				a.remove(target)
			}
		}
		return nil
	})
}

func (a *Account) newSchedule(name, expression, target, role string) *resource {
	return &resource{kind: kSchedule, id: "default/" + name, name: name, arn: a.arn("scheduler", "schedule/default/"+name),
		note: expression, address: target, role: role, state: "ENABLED"}
}

func (a *Account) serveSchedules() {
	id := func(group, name *string) *string { return new(cmp.Or(text(group), "default") + "/" + text(name)) }
	serve(a, func(in *scheduler.ListSchedulesInput) (*scheduler.ListSchedulesOutput, error) {
		rows, next := a.page(a.all(kSchedule), in.NextToken)
		return &scheduler.ListSchedulesOutput{NextToken: next, Schedules: each(rows, func(r *resource) schedulertypes.ScheduleSummary {
			return schedulertypes.ScheduleSummary{Name: new(r.name), GroupName: new("default"), Arn: new(r.arn), CreationDate: new(r.created),
				State: schedulertypes.ScheduleState(r.state), Target: &schedulertypes.TargetSummary{Arn: new(r.address)}}
		})}, nil
	})
	serve(a, func(in *scheduler.GetScheduleInput) (*scheduler.GetScheduleOutput, error) {
		return answerWith(a, kSchedule, id(in.GroupName, in.Name), func(r *resource) scheduler.GetScheduleOutput {
			return scheduler.GetScheduleOutput{Name: new(r.name), GroupName: new("default"), Arn: new(r.arn), CreationDate: new(r.created),
				State: schedulertypes.ScheduleState(r.state), ScheduleExpression: new(r.note),
				FlexibleTimeWindow: &schedulertypes.FlexibleTimeWindow{Mode: schedulertypes.FlexibleTimeWindowModeOff},
				Target:             &schedulertypes.Target{Arn: new(r.address), RoleArn: new(r.role)}}
		})
	})
	serve(a, func(in *scheduler.CreateScheduleInput) (*scheduler.CreateScheduleOutput, error) {
		r := a.newSchedule(text(in.Name), text(in.ScheduleExpression), text(in.Target.Arn), text(in.Target.RoleArn))
		if a.byKey[key{kSchedule, r.id}].live() {
			return nil, refuse("ConflictException", "Schedule %s already exists.", r.name)
		}
		r.state = cmp.Or(string(in.State), r.state)
		return &scheduler.CreateScheduleOutput{ScheduleArn: new(a.create(r, nil).arn)}, nil
	})
	serve(a, func(in *scheduler.UpdateScheduleInput) (*scheduler.UpdateScheduleOutput, error) {
		return nil, a.change(kSchedule, id(in.GroupName, in.Name), func(r *resource) error {
			r.note, r.address, r.role = text(in.ScheduleExpression), text(in.Target.Arn), text(in.Target.RoleArn)
			r.state = cmp.Or(string(in.State), "ENABLED")
			return nil
		})
	})
	serve(a, func(in *scheduler.DeleteScheduleInput) (*scheduler.DeleteScheduleOutput, error) {
		return nil, a.destroy(kSchedule, id(in.GroupName, in.Name), nil)
	})
}
