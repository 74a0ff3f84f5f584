package eventbridge

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type target struct {
	types.Target
	Rule, EventBusName, ManagedBy *string
}

func targetsInput(r types.Rule) *eventbridge.ListTargetsByRuleInput {
	return &eventbridge.ListTargetsByRuleInput{Rule: r.Name, EventBusName: r.EventBusName, Limit: page}
}

var targets = kind.Each(listedRules, (*eventbridge.Client).ListTargetsByRule, targetsInput,
	func(r types.Rule, out *eventbridge.ListTargetsByRuleOutput) []target {
		return val.Map(out.Targets, func(t types.Target) target { return target{t, r.Name, r.EventBusName, r.ManagedBy} })
	})

var _ = kind.Register(kind.Spec[target]{
	Kind: graph.Kind{Name: "event-target", Noun: "event target", Verb: "remove", Attachment: true,
		Plumbing: true, KeepsID: true},
	Known: kind.Known{Terraform: "aws_cloudwatch_event_target", Words: "eventbridgetarget"},
	List:  targets,
	Find: kind.Under(listedRules, func(t target) types.Rule {
		return types.Rule{Name: t.Rule, EventBusName: t.EventBusName, ManagedBy: t.ManagedBy}
	}),
	// A target's input can name anything, so only a target that is asked for by its id spares the other rules their calls.
	Holders: kind.HoldersUnder[target](listedRules, func(r types.Rule) string { return ruleID(r.EventBusName, r.Name) }, ruleOfTarget, nil),
	Tags:    kind.NoTags,
	Secrets: []string{"Input", "InputTemplate", "HeaderParameters", "QueryStringParameters", "Sql", "Sqls", "PipelineParameterList"},
	Describe: func(d *kind.Draft, t target) {
		d.ID, d.Name, d.Version = t.ruleID()+"/"+val.Str(t.Id), val.Str(t.Id)+" of "+val.Str(t.Rule), val.Str(t.Arn)
		d.Alias(val.Str(t.EventBusName) + "-" + val.Str(t.Rule) + "-" + val.Str(t.Id)) // Terraform's ids, with and without the bus
		d.Alias(val.Str(t.Rule) + "-" + val.Str(t.Id))
		d.Fact("target", val.Str(t.Arn))
		describeManaged(d, t.Rule, t.ManagedBy)
	},
	Price: kind.Free[target],
	Links: kind.All(
		kind.PartOf(ref.EventRule, "Rule", target.whole, kind.SweepsB),
		kind.Blocks(ref.EventRule, "Rule", "{a} is attached to {b}", target.whole, kind.Code(refused)),
		// The ARN of the target that feeds an archive is not the ARN of any resource.
		kind.When(func(t target) bool { return archiveOf(t.Rule, t.ManagedBy) == "" },
			kind.Invokes("Arn", func(t target) *string { return t.Arn })),
		kind.RunsUnder("RoleArn", func(t target) []string { return val.Strs(t.RoleArn) }),
		kind.Uses(ref.SQSQueue, "DeadLetterConfig", failedEvents,
			func(t target) []string { return val.Strs(val.Of(t.DeadLetterConfig).Arn) }, kind.Standby),
		kind.RunsTask("EcsParameters", func(t target) kind.Task {
			task := val.Of(t.EcsParameters)
			place := val.Of(val.Of(task.NetworkConfiguration).AwsvpcConfiguration)
			return kind.Task{Definition: task.TaskDefinitionArn, Network: kind.Network{Subnets: place.Subnets, Groups: place.SecurityGroups}}
		}),
		kind.Uses(ref.Instance, "RunCommandParameters", "{a} runs a command on {b}", func(t target) []string {
			chosen := val.Of(t.RunCommandParameters).RunCommandTargets
			byID := val.Where(chosen, func(c types.RunCommandTarget) bool { return val.Str(c.Key) == "InstanceIds" })
			return val.Flat(byID, func(c types.RunCommandTarget) []string { return c.Values })
		}),
		kind.Uses(ref.BatchJobDefinition, "BatchParameters", "{a} submits {b}",
			func(t target) []string { return val.Strs(val.Of(t.BatchParameters).JobDefinition) }),
	),
	Mentions: func(t target) []kind.Text {
		return []kind.Text{
			{Field: "Input", Value: val.Str(t.Input)},
			{Field: "InputTransformer", Value: val.Str(val.Of(t.InputTransformer).InputTemplate)},
			{Field: "RedshiftDataParameters", Value: val.Str(val.Of(t.RedshiftDataParameters).SecretManagerArn)},
		}
	},
	// RemoveTargets and PutTargets report failures inside a successful reply.
	Delete: kind.DoAll((*eventbridge.Client).RemoveTargets,
		func(t target, _ string) []eventbridge.RemoveTargetsInput {
			return []eventbridge.RemoveTargetsInput{{Rule: t.Rule, EventBusName: t.EventBusName, Ids: val.Strs(t.Id), Force: t.ManagedBy != nil}}
		},
		func(out *eventbridge.RemoveTargetsOutput) (code, message string) {
			if len(out.FailedEntries) == 0 {
				return "", ""
			}
			return cmp.Or(val.Str(out.FailedEntries[0].ErrorCode), "FailedEntry"), val.Str(out.FailedEntries[0].ErrorMessage)
		}),
	Restore: kind.Restore[target]{Calls: kind.DoAll((*eventbridge.Client).PutTargets,
		func(t target, _ string) []eventbridge.PutTargetsInput {
			return []eventbridge.PutTargetsInput{{Rule: t.Rule, EventBusName: t.EventBusName, Targets: []types.Target{t.Target}}}
		},
		func(out *eventbridge.PutTargetsOutput) (code, message string) {
			if len(out.FailedEntries) == 0 {
				return "", ""
			}
			return cmp.Or(val.Str(out.FailedEntries[0].ErrorCode), "FailedEntry"), val.Str(out.FailedEntries[0].ErrorMessage)
		})},
})

func (t target) ruleID() string { return ruleID(t.EventBusName, t.Rule) }

func (t target) whole() []string { return []string{t.ruleID()} }

// ruleOfTarget reads a rule's id from that of its target, whose own part has no slash.
func ruleOfTarget(id string) string { return id[:max(0, strings.LastIndex(id, "/"))] }
