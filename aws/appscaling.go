package aws

import (
	"strings"

	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/types"

	"unsnarl/graph"
)

// Each call covers one namespace. These are the ones whose resources have a kind.
var scalingNamespaces = fixed(types.ServiceNamespaceEcs, types.ServiceNamespaceDynamodb, types.ServiceNamespaceLambda, types.ServiceNamespaceRds)

func scalableID(resource *string, dimension types.ScalableDimension) string {
	return str(resource) + "/" + string(dimension)
}

var _ = register(kind[types.ScalableTarget]{
	Kind:   graph.Kind{Name: "scalable-target", Noun: "scalable target", Verb: "deregister", Touches: words("ecs-service dynamodb-table lambda-function db-cluster")},
	Within: words("ecs-service dynamodb-table lambda-function db-cluster"),
	List: each(scalingNamespaces, (*scaling.Client).DescribeScalableTargets,
		func(n types.ServiceNamespace) *scaling.DescribeScalableTargetsInput {
			return &scaling.DescribeScalableTargetsInput{ServiceNamespace: n}
		},
		func(_ types.ServiceNamespace, out *scaling.DescribeScalableTargetsOutput) []types.ScalableTarget {
			return out.ScalableTargets
		}),
	Find: under(scalingNamespaces, func(t types.ScalableTarget) types.ServiceNamespace { return t.ServiceNamespace }),
	Tags: tagsFrom((*scaling.Client).ListTagsForResource, func(r *graph.Resource) *scaling.ListTagsForResourceInput {
		return when(r.ARN != "", scaling.ListTagsForResourceInput{ResourceARN: &r.ARN})
	}),
	Describe: func(d *draft, t types.ScalableTarget) {
		d.ID, d.ARN, d.Name, d.Created = scalableID(t.ResourceId, t.ScalableDimension), str(t.ScalableTargetARN), str(t.ResourceId), val(t.CreationTime)
		part := append(strings.FieldsFunc(d.Name, func(r rune) bool { return r == '/' || r == ':' }), "", "")
		switch t.ServiceNamespace {
		case types.ServiceNamespaceDynamodb:
			d.partOf("dynamodb-table", "ResourceId", part[1])
		case types.ServiceNamespaceLambda:
			d.partOf("lambda-function", "ResourceId", part[1])
		case types.ServiceNamespaceRds:
			d.partOf("db-cluster", "ResourceId", part[1])
		default:
			d.partOf("ecs-service", "ResourceId", d.Name)
		}
	},
	Delete: writes(do((*scaling.Client).DeregisterScalableTarget, func(t types.ScalableTarget) *scaling.DeregisterScalableTargetInput {
		return &scaling.DeregisterScalableTargetInput{ServiceNamespace: t.ServiceNamespace, ResourceId: t.ResourceId, ScalableDimension: t.ScalableDimension}
	})),
})

var _ = register(kind[types.ScalingPolicy]{
	Kind:   graph.Kind{Name: "scaling-policy", Noun: "scaling policy", Touches: words("scalable-target")},
	Within: words("scalable-target"),
	List: each(scalingNamespaces, (*scaling.Client).DescribeScalingPolicies,
		func(n types.ServiceNamespace) *scaling.DescribeScalingPoliciesInput {
			return &scaling.DescribeScalingPoliciesInput{ServiceNamespace: n}
		},
		func(_ types.ServiceNamespace, out *scaling.DescribeScalingPoliciesOutput) []types.ScalingPolicy {
			return out.ScalingPolicies
		}),
	Find: under(scalingNamespaces, func(p types.ScalingPolicy) types.ServiceNamespace { return p.ServiceNamespace }),
	Describe: func(d *draft, p types.ScalingPolicy) {
		d.ID, d.ARN, d.Name, d.Created = str(p.PolicyARN), str(p.PolicyARN), str(p.PolicyName), val(p.CreationTime)
		d.partOf("scalable-target", "ResourceId", scalableID(p.ResourceId, p.ScalableDimension))
	},
	Delete: writes(do((*scaling.Client).DeleteScalingPolicy, func(p types.ScalingPolicy) *scaling.DeleteScalingPolicyInput {
		return &scaling.DeleteScalingPolicyInput{PolicyName: p.PolicyName, ServiceNamespace: p.ServiceNamespace, ResourceId: p.ResourceId, ScalableDimension: p.ScalableDimension}
	})),
})
