package kind

import (
	"slices"
	"strings"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// invocable holds the kinds that an event can be sent to.
var invocable = []ref.Kind{
	ref.LambdaFunction, ref.SQSQueue, ref.SNSTopic, ref.StateMachine, ref.KinesisStream, ref.FirehoseStream, ref.LogGroup,
	ref.EventBus, ref.APIDestination, ref.RESTAPI, ref.HTTPAPI, ref.ECSCluster, ref.BatchJobQueue, ref.CodeBuildProject, ref.RedshiftCluster,
}

// Invokes links a target, a schedule or a pipe to the ARN that it sends to. --sweep deletes the sender along with that destination.
func Invokes[T any](field string, arn func(T) *string) Links[T] {
	return Links[T]{invoking(field, onItem(arn))}
}

func invoking(field string, arn func(item) *string) []link {
	sends := graph.Link{Relation: graph.Uses, Field: field, Why: "{a} invokes {b}", InDelete: graph.InDelete{Sweep: graph.SweepA}}
	shape := Shape{Link: sends, Kinds: append(slices.Clone(invocable), ref.Other)}
	return []link{{shape, func(_ *Draft, it item, s Shape) []graph.Link { return s.toInvoked(names.WholeARN(val.Str(arn(it)))) }}}
}

func (s Shape) toInvoked(arn string) []graph.Link {
	to := ref.Kind(names.KindOf(arn))
	parsed, _ := names.ParseARN(arn)
	switch {
	case parsed.Service == "execute-api":
		id, _, _ := strings.Cut(parsed.Resource, "/")
		return append(s.To(ref.RESTAPI, id), s.To(ref.HTTPAPI, id)...)
	case !slices.Contains(invocable, to):
		// This link never resolves, which shows --sweep that the sender still serves something outside the scan.
		return s.To(ref.Other, arn)
	case to != ref.EventBus: // a default bus exists, and is not listed
		s.Dangling = "what it invokes has gone"
		s.MayExist = "a deployment may be about to make that again"
	}
	return s.To(to, arn)
}

// Task is how a target, a schedule or a pipe runs an ECS task. It has interfaces only while the task runs.
type Task struct {
	Definition *string
	Network
}

// RunsTask links to a task's definition, subnets and groups.
func RunsTask[T any](field string, task func(T) Task) Links[T] {
	return Links[T]{running(field, onItem(task))}
}

func running(field string, task func(item) Task) []link {
	definition := func(it item) []string { return val.Strs(task(it).Definition) }
	return slices.Concat(
		declare(graph.Uses, forward, ref.TaskDefinition, field, "{a} runs {b}", definition, nil),
		placed(graph.Uses, field, "{a} runs tasks in {b}", "{a} runs tasks in {b}", func(it item) Network { return task(it).Network }))
}
