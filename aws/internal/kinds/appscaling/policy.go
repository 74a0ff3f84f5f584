package appscaling

import (
	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type policy = types.ScalingPolicy

var _ = kind.Register(kind.Spec[policy]{
	Kind: graph.Kind{Name: "scaling-policy", Noun: "scaling policy", Plumbing: true, Differs: []string{"Alarms"}},
	Known: kind.Known{ARNs: "autoscaling:scalingPolicy", Terraform: "aws_appautoscaling_policy",
		Stack: "AWS::ApplicationAutoScaling::ScalingPolicy"},
	List: kind.Each(namespaces, (*scaling.Client).DescribeScalingPolicies,
		func(n types.ServiceNamespace) *scaling.DescribeScalingPoliciesInput {
			return &scaling.DescribeScalingPoliciesInput{ServiceNamespace: n}
		},
		func(_ types.ServiceNamespace, out *scaling.DescribeScalingPoliciesOutput) []policy {
			return out.ScalingPolicies
		}),
	Find: kind.Under(namespaces, func(p policy) types.ServiceNamespace { return p.ServiceNamespace }),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, p policy) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(p.PolicyARN), val.Str(p.PolicyARN), val.Str(p.PolicyName), val.Of(p.CreationTime)
		d.Import = string(p.ServiceNamespace) + "/" + targetID(p.ResourceId, p.ScalableDimension) + "/" + d.Name
		d.Fact("type", string(p.PolicyType))
	},
	Price: kind.Free[policy],
	Links: kind.PartOf(ref.ScalableTarget, "ResourceId", func(p policy) []string {
		return []string{targetID(p.ResourceId, p.ScalableDimension)}
	}),
	Delete: kind.Do((*scaling.Client).DeleteScalingPolicy, func(p policy) *scaling.DeleteScalingPolicyInput {
		return &scaling.DeleteScalingPolicyInput{
			PolicyName: p.PolicyName, ServiceNamespace: p.ServiceNamespace, ResourceId: p.ResourceId, ScalableDimension: p.ScalableDimension,
		}
	}),
	Restore: kind.Restore[policy]{Calls: kind.Make((*scaling.Client).PutScalingPolicy,
		func(_ *kind.Job, p policy) *scaling.PutScalingPolicyInput {
			return &scaling.PutScalingPolicyInput{
				PolicyName: p.PolicyName, ServiceNamespace: p.ServiceNamespace, ResourceId: p.ResourceId, ScalableDimension: p.ScalableDimension,
				PolicyType:                               p.PolicyType,
				StepScalingPolicyConfiguration:           p.StepScalingPolicyConfiguration,
				TargetTrackingScalingPolicyConfiguration: p.TargetTrackingScalingPolicyConfiguration,
				PredictiveScalingPolicyConfiguration:     p.PredictiveScalingPolicyConfiguration,
			}
		},
		func(p *policy, out *scaling.PutScalingPolicyOutput) {
			p.PolicyARN, p.Alarms = out.PolicyARN, out.Alarms
		})},
})
