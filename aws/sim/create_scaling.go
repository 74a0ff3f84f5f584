package sim

import (
	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
)

// suspended is the state of a scalable target whose scaling is switched off.
const suspended = "suspended"

// serveScalingCreates models the calls that put back scalable targets and their policies, and that suspend and tag targets.
func (a *Account) serveScalingCreates() {
	serve(a, a.registerScalableTarget)
	serve(a, a.putScalingPolicy)
	serve(a, func(*scaling.DescribeScheduledActionsInput) (*scaling.DescribeScheduledActionsOutput, error) {
		return &scaling.DescribeScheduledActionsOutput{}, nil
	})
	targetAt := func(arn *string) *string {
		return firstLive(a.all(kScalable), func(r *resource) bool { return r.arn == text(arn) }).ref()
	}
	serve(a, func(in *scaling.TagResourceInput) (*scaling.TagResourceOutput, error) {
		return nil, a.retag(kScalable, targetAt(in.ResourceARN), in.Tags, nil)
	})
	serve(a, func(in *scaling.UntagResourceInput) (*scaling.UntagResourceOutput, error) {
		return nil, a.retag(kScalable, targetAt(in.ResourceARN), nil, in.TagKeys)
	})
}

// registerScalableTarget creates the target, or updates it if it exists.
func (a *Account) registerScalableTarget(in *scaling.RegisterScalableTargetInput) (*scaling.RegisterScalableTargetOutput, error) {
	service, err := a.live(kService, new(a.arn("ecs", text(in.ResourceId))))
	if err != nil {
		return nil, refuse("ValidationException", "ECS service doesn't exist: %s", text(in.ResourceId))
	}
	target := a.byKey[key{kScalable, text(in.ResourceId) + "/" + string(in.ScalableDimension)}]
	if !target.live() {
		target = a.addScalableTarget(service, in.Tags)
	}
	a.view.touched = target
	if in.SuspendedState != nil {
		target.state = ""
		if isSet(in.SuspendedState.DynamicScalingOutSuspended) {
			target.state = suspended
		}
	}
	return &scaling.RegisterScalableTargetOutput{ScalableTargetARN: new(target.arn)}, nil
}

// putScalingPolicy returns the existing policy if the name is taken.
func (a *Account) putScalingPolicy(in *scaling.PutScalingPolicyInput) (*scaling.PutScalingPolicyOutput, error) {
	target, err := a.live(kScalable, new(text(in.ResourceId)+"/"+string(in.ScalableDimension)))
	if err != nil {
		return nil, err
	}
	policy := firstLive(ofKind(target.users, kScalingPolicy), func(r *resource) bool { return r.name == text(in.PolicyName) })
	if policy == nil {
		policy = a.addScalingPolicy(target, text(in.PolicyName))
	}
	a.view.touched = policy
	return &scaling.PutScalingPolicyOutput{PolicyARN: policy.ref()}, nil
}
