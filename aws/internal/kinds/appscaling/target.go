package appscaling

import (
	"fmt"
	"strings"
	"time"

	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// A listing covers one namespace. Only the namespaces whose resources unsnarl has a kind for are listed.
var namespaces = kind.Fixed(types.ServiceNamespaceEcs, types.ServiceNamespaceDynamodb, types.ServiceNamespaceLambda,
	types.ServiceNamespaceRds, types.ServiceNamespaceKafka)

func targetID(resource *string, dimension types.ScalableDimension) string {
	return val.Str(resource) + "/" + string(dimension)
}

type target struct {
	types.ScalableTarget
	Scheduled []types.ScheduledAction // deleted with the target
}

var _ = kind.Register(kind.Spec[target]{
	Kind: graph.Kind{Name: "scalable-target", Noun: "scalable target", Verb: "deregister",
		Plumbing: true, Starter: true, KeepsID: true,
		Differs: []string{"PredictedCapacity", "RoleARN", "ScheduledActionARN"}},
	Known: kind.Known{ARNs: "application-autoscaling:scalable-target", Terraform: "aws_appautoscaling_target",
		Stack: "AWS::ApplicationAutoScaling::ScalableTarget"},
	List: kind.Each(namespaces, (*scaling.Client).DescribeScalableTargets,
		func(n types.ServiceNamespace) *scaling.DescribeScalableTargetsInput {
			return &scaling.DescribeScalableTargetsInput{ServiceNamespace: n}
		},
		func(_ types.ServiceNamespace, out *scaling.DescribeScalableTargetsOutput) []target {
			return val.Map(out.ScalableTargets, func(t types.ScalableTarget) target { return target{ScalableTarget: t} })
		}),
	Find: kind.Under(namespaces, func(t target) types.ServiceNamespace { return t.ServiceNamespace }),
	Tags: kind.TagsFrom((*scaling.Client).ListTagsForResource, func(r *graph.Resource) *scaling.ListTagsForResourceInput {
		return val.When(r.ARN != "", scaling.ListTagsForResourceInput{ResourceARN: &r.ARN})
	}),
	Describe: func(d *kind.Draft, t target) {
		d.ID, d.ARN = targetID(t.ResourceId, t.ScalableDimension), val.Str(t.ScalableTargetARN)
		d.Name, d.Created = val.Str(t.ResourceId), val.Of(t.CreationTime)
		d.Import = string(t.ServiceNamespace) + "/" + d.ID
		d.Fact("size", fmt.Sprintf("%d to %d", val.Of(t.MinCapacity), val.Of(t.MaxCapacity)))
		// A scheduled action can scale up even a target whose maximum is 0.
		off := val.Of(t.SuspendedState)
		if t.startsTasks() && (!val.Of(off.DynamicScalingOutSuspended) || !val.Of(off.ScheduledScalingSuspended)) {
			d.Starts = "a policy or a schedule can scale " + d.Name + " up"
		}
	},
	Price: kind.Free[target],
	Links: kind.All(
		kind.When(target.startsTasks, kind.PartOf(ref.ECSService, "ResourceId", func(t target) []string { return val.Strs(t.ResourceId) })),
		scales(types.ServiceNamespaceDynamodb, ref.DynamoDBTable),
		scales(types.ServiceNamespaceLambda, ref.LambdaFunction),
		scales(types.ServiceNamespaceRds, ref.DBCluster),
		kind.When(func(t target) bool { return t.ServiceNamespace == types.ServiceNamespaceKafka },
			kind.PartOf(ref.MSKCluster, "ResourceId", func(t target) []string { return val.Strs(t.ResourceId) }, scaledIsGone)),
		kind.RunsUnder("RoleARN", func(t target) []string {
			return val.Where(val.One(t.RoleARN), func(arn string) bool { return !strings.Contains(arn, "/aws-service-role/") })
		}),
	),
	Delete: kind.Do((*scaling.Client).DeregisterScalableTarget, func(t target) *scaling.DeregisterScalableTargetInput {
		return &scaling.DeregisterScalableTargetInput{
			ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension,
		}
	}),
	Restore: restoreTarget,
	// Unless it is suspended, the target would scale a parked service up again.
	Park:  kind.Switch[target]{Off: suspend, Release: resume},
	Retag: kind.RetagByARN((*scaling.Client).TagResource, (*scaling.Client).UntagResource, "ResourceARN"),
})

func (t target) startsTasks() bool { return t.ServiceNamespace == types.ServiceNamespaceEcs }

// suspend skips a target that is already suspended, since any update raises a parked service to its minimum capacity.
var suspend = kind.Do((*scaling.Client).RegisterScalableTarget, func(t target) *scaling.RegisterScalableTargetInput {
	off := val.Of(t.SuspendedState)
	if val.Of(off.DynamicScalingInSuspended) && val.Of(off.DynamicScalingOutSuspended) && val.Of(off.ScheduledScalingSuspended) {
		return nil
	}
	return t.suspended(types.SuspendedState{
		DynamicScalingInSuspended: new(true), DynamicScalingOutSuspended: new(true), ScheduledScalingSuspended: new(true),
	})
})

// resume undoes the park's suspensions. It sends no capacities, and does not suspend again what someone has resumed since.
var resume = kind.Compared((*scaling.Client).RegisterScalableTarget, func(was, now target) []scaling.RegisterScalableTargetInput {
	before, since := val.Of(was.SuspendedState), val.Of(now.SuspendedState)
	both := func(a, b *bool) *bool { return new(val.Of(a) && val.Of(b)) }
	return val.One(was.suspended(types.SuspendedState{
		DynamicScalingInSuspended:  both(before.DynamicScalingInSuspended, since.DynamicScalingInSuspended),
		DynamicScalingOutSuspended: both(before.DynamicScalingOutSuspended, since.DynamicScalingOutSuspended),
		ScheduledScalingSuspended:  both(before.ScheduledScalingSuspended, since.ScheduledScalingSuspended),
	}))
})

func (t target) suspended(state types.SuspendedState) *scaling.RegisterScalableTargetInput {
	return val.When(t.startsTasks(), scaling.RegisterScalableTargetInput{
		ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension, SuspendedState: &state,
	})
}

var scaledIsGone = kind.Dangling("what it scales is gone", "a deployment may be about to make that again")

// scales links a target to the resource that it scales, from ids such as table/orders/index/by-day, function:resize:live, cluster:orders.
func scales(namespace types.ServiceNamespace, whole ref.Kind) kind.Links[target] {
	return kind.PartOf(whole, "ResourceId", func(t target) []string {
		parts := strings.FieldsFunc(val.Str(t.ResourceId), func(r rune) bool { return r == '/' || r == ':' })
		if t.ServiceNamespace != namespace || len(parts) < 2 {
			return nil
		}
		return parts[1:2]
	}, scaledIsGone)
}

var restoreTarget = kind.Restore[target]{
	Needs: kind.Get((*scaling.Client).DescribeScheduledActions,
		func(t target) *scaling.DescribeScheduledActionsInput {
			return &scaling.DescribeScheduledActionsInput{
				ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension,
			}
		},
		func(t *target, out *scaling.DescribeScheduledActionsOutput) {
			t.Scheduled = append(t.Scheduled, val.Where(out.ScheduledActions, stillToRun)...)
		}),
	Calls: kind.Writes(
		kind.Make((*scaling.Client).RegisterScalableTarget,
			func(_ *kind.Job, t target) *scaling.RegisterScalableTargetInput {
				return &scaling.RegisterScalableTargetInput{
					ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension,
					MinCapacity: t.MinCapacity, MaxCapacity: t.MaxCapacity, SuspendedState: t.SuspendedState,
				}
			},
			func(t *target, out *scaling.RegisterScalableTargetOutput) {
				t.ScalableTargetARN = out.ScalableTargetARN
			}),
		kind.DoEach((*scaling.Client).PutScheduledAction, func(t target) []scaling.PutScheduledActionInput {
			return val.Map(val.Where(t.Scheduled, stillToRun), func(a types.ScheduledAction) scaling.PutScheduledActionInput {
				return scaling.PutScheduledActionInput{
					ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension,
					ScheduledActionName: a.ScheduledActionName, ScalableTargetAction: a.ScalableTargetAction,
					Schedule: a.Schedule, Timezone: a.Timezone, EndTime: a.EndTime,
					StartTime: val.When(time.Until(val.Of(a.StartTime)) > 0, val.Of(a.StartTime)),
				}
			})
		}),
	),
}

// stillToRun is false for an expired scheduled action. AWS still lists those, and restoring one must not resize anything after the fact.
func stillToRun(a types.ScheduledAction) bool {
	last, once := val.OneTime(a.Schedule, a.Timezone)
	if !once {
		last = val.Of(a.EndTime)
	}
	return last.IsZero() || time.Until(last) > 0
}
