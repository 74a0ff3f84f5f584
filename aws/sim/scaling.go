package sim

import (
	"maps"
	"slices"

	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/types"
)

const desiredCount = types.ScalableDimensionECSServiceDesiredCount

// ScalableTarget registers an ECS service with Application Auto Scaling.
func (a *Account) ScalableTarget(service string, tags Tags) string {
	defer a.lock()()
	return a.addScalableTarget(a.must(service, kService), tags).id
}

func (a *Account) addScalableTarget(parent *resource, tags Tags) *resource {
	name := "service/" + parent.one(kCluster).name + "/" + parent.name
	return a.add(&resource{
		kind: kScalable, id: name + "/" + string(desiredCount), name: name, parent: parent,
		arn: a.arn("application-autoscaling", "scalable-target/0ec5"+a.hex(32)),
	}, tags)
}

// ScalingPolicy adds a target-tracking policy to a scalable target.
func (a *Account) ScalingPolicy(target, name string) string {
	defer a.lock()()
	return a.addScalingPolicy(a.must(target, kScalable), name).id
}

func (a *Account) addScalingPolicy(parent *resource, name string) *resource {
	arn := a.arn("autoscaling", "scalingPolicy:"+a.uuid()+":resource/ecs/"+parent.name+":policyName/"+name)
	return a.add(&resource{kind: kScalingPolicy, name: name, parent: parent, arn: arn}, nil)
}

func (a *Account) serveScaling() {
	serve(a, a.describeScalableTargets)
	serve(a, a.describeScalingPolicies)
	serve(a, a.listScalingTags)
	serve(a, a.deregisterScalableTarget)
	serve(a, a.deleteScalingPolicy)
}

func (a *Account) describeScalableTargets(in *scaling.DescribeScalableTargetsInput) (*scaling.DescribeScalableTargetsOutput, error) {
	rows, next := a.page(where(a.all(kScalable), func(r *resource) bool {
		return in.ServiceNamespace == types.ServiceNamespaceEcs && (len(in.ResourceIds) == 0 || slices.Contains(in.ResourceIds, r.name))
	}), in.NextToken)
	return &scaling.DescribeScalableTargetsOutput{NextToken: next, ScalableTargets: each(rows, func(r *resource) types.ScalableTarget {
		off := new(r.state == suspended)
		return types.ScalableTarget{
			ResourceId: new(r.name), ScalableTargetARN: new(r.arn), ServiceNamespace: types.ServiceNamespaceEcs, ScalableDimension: desiredCount,
			MinCapacity: new(int32(1)), MaxCapacity: new(int32(3)), CreationTime: new(r.created),
			SuspendedState: &types.SuspendedState{DynamicScalingInSuspended: off, DynamicScalingOutSuspended: off, ScheduledScalingSuspended: off},
		}
	})}, nil
}

func (a *Account) describeScalingPolicies(in *scaling.DescribeScalingPoliciesInput) (*scaling.DescribeScalingPoliciesOutput, error) {
	rows, next := a.page(where(a.all(kScalingPolicy), func(r *resource) bool {
		return in.ServiceNamespace == types.ServiceNamespaceEcs && (in.ResourceId == nil || *in.ResourceId == r.parent.name) &&
			(len(in.PolicyNames) == 0 || slices.Contains(in.PolicyNames, r.name))
	}), in.NextToken)
	return &scaling.DescribeScalingPoliciesOutput{NextToken: next, ScalingPolicies: each(rows, func(r *resource) types.ScalingPolicy {
		return types.ScalingPolicy{
			PolicyARN: r.ref(), PolicyName: new(r.name), PolicyType: types.PolicyTypeTargetTrackingScaling, CreationTime: new(r.created),
			ResourceId: new(r.parent.name), ServiceNamespace: types.ServiceNamespaceEcs, ScalableDimension: desiredCount,
		}
	})}, nil
}

func (a *Account) listScalingTags(in *scaling.ListTagsForResourceInput) (*scaling.ListTagsForResourceOutput, error) {
	for _, r := range a.all(kScalable) {
		if r.arn == text(in.ResourceARN) {
			return &scaling.ListTagsForResourceOutput{Tags: maps.Clone(r.tags)}, nil
		}
	}
	return nil, refuse("ResourceNotFoundException", "The resource %s does not exist", text(in.ResourceARN))
}

func (a *Account) deregisterScalableTarget(in *scaling.DeregisterScalableTargetInput) (*scaling.DeregisterScalableTargetOutput, error) {
	return nil, a.destroy(kScalable, new(text(in.ResourceId)+"/"+string(in.ScalableDimension)), nil)
}

func (a *Account) deleteScalingPolicy(in *scaling.DeleteScalingPolicyInput) (*scaling.DeleteScalingPolicyOutput, error) {
	for _, r := range a.all(kScalingPolicy) {
		if r.name == text(in.PolicyName) && r.parent.id == text(in.ResourceId)+"/"+string(in.ScalableDimension) {
			return nil, a.destroy(kScalingPolicy, r.ref(), nil)
		}
	}
	return nil, notFound(kScalingPolicy, text(in.PolicyName))
}
