package aws

import (
	"cmp"
	"fmt"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/graph"
)

var targetGroups = list[types.TargetGroup]((*elb.Client).DescribeTargetGroups, &elb.DescribeTargetGroupsInput{PageSize: elbPage})

var _ = register(kind[types.TargetGroup]{
	Kind: graph.Kind{Name: "target-group", Noun: "target group", Indexed: true, Touches: words("vpc")},
	List: targetGroups,
	Tags: elbTags,
	Describe: func(d *draft, g types.TargetGroup) {
		d.ID, d.ARN, d.Name, d.VPC = str(g.TargetGroupArn), str(g.TargetGroupArn), str(g.TargetGroupName), str(g.VpcId)
		d.uses("vpc", "{a} takes its targets from {b}", "VpcId", d.VPC)
		if len(g.LoadBalancerArns) == 0 {
			d.idle("it is behind no load balancer")
		}
	},
	Delete: writes(do((*elb.Client).DeleteTargetGroup, func(g types.TargetGroup) *elb.DeleteTargetGroupInput {
		return &elb.DeleteTargetGroupInput{TargetGroupArn: g.TargetGroupArn}
	})),
})

type registration struct {
	types.TargetDescription
	State          types.TargetHealthStateEnum
	TargetGroupArn *string
	Group          types.TargetGroup
}

var _ = register(kind[registration]{
	// A target drains for 300 s by default, and for an hour at most.
	Kind: graph.Kind{Name: "target-registration", Noun: "target", Verb: "deregister", Attachment: true, Severable: true,
		Wait: 5 * time.Minute, Deadline: 65 * time.Minute, Touches: words("target-group listener load-balancer instance lambda-function")},
	Within: words("target-group"),
	List: each(near(targetGroups, func(g types.TargetGroup) *string { return g.VpcId }), (*elb.Client).DescribeTargetHealth,
		func(g types.TargetGroup) *elb.DescribeTargetHealthInput {
			return &elb.DescribeTargetHealthInput{TargetGroupArn: g.TargetGroupArn}
		},
		func(g types.TargetGroup, out *elb.DescribeTargetHealthOutput) []registration {
			g = types.TargetGroup{TargetGroupArn: g.TargetGroupArn, TargetGroupName: g.TargetGroupName, TargetType: g.TargetType,
				Port: g.Port, VpcId: g.VpcId, LoadBalancerArns: g.LoadBalancerArns}
			var found []registration
			for _, t := range out.TargetHealthDescriptions {
				if health := val(t.TargetHealth); t.Target != nil && health.Reason != types.TargetHealthReasonEnumNotRegistered {
					found = append(found, registration{*t.Target, health.State, g.TargetGroupArn, g})
				}
			}
			return found
		}),
	Find: under(targetGroups, func(r registration) types.TargetGroup { return r.Group }),
	Describe: func(d *draft, r registration) {
		target, group, port := str(r.Id), str(r.Group.TargetGroupName), val(cmp.Or(r.Port, r.Group.Port))
		d.ID, d.VPC = fmt.Sprintf("%s,%s,%d", str(r.TargetGroupArn), target, port), str(r.Group.VpcId)
		d.Name = fmt.Sprintf("%s:%d in %s", balancerName(target), port, group)
		d.state(string(r.State), "", "draining unhealthy.draining")
		d.partOf("target-group", "TargetHealthDescriptions", str(r.TargetGroupArn))
		switch targets := r.Group.TargetType; {
		case targets == types.TargetTypeEnumAlb:
			// AWS's own error names the ALB, and never this group.
			why := balancerName(target) + " is a registered target of target group " + group
			if len(r.Group.LoadBalancerArns) > 0 {
				why += ", behind network load balancer " + balancerName(r.Group.LoadBalancerArns[0])
			}
			d.blocks("listener", why, "Target.Id", listenerOn(target, port)).code(resourceInUse)
			d.blocks("load-balancer", why, "Target.Id", target).code(resourceInUse)
		case len(r.Group.LoadBalancerArns) == 0: // it gets no traffic, so nothing would break
		case targets == types.TargetTypeEnumLambda:
			d.uses("lambda-function", "{b} is a registered target of target group "+group, "Target.Id", target).loose()
		default:
			d.uses("instance", "{b} is a registered target of target group "+group, "Target.Id", target).loose()
		}
	},
	Delete: writes(do((*elb.Client).DeregisterTargets, func(r registration) *elb.DeregisterTargetsInput {
		return &elb.DeregisterTargetsInput{TargetGroupArn: r.TargetGroupArn, Targets: []types.TargetDescription{r.TargetDescription}}
	})),
	Watch: "elbv2 describe-target-health --target-group-arn {TargetGroupArn} --query TargetHealthDescriptions[?Target.Id=='{Id}'&&to_string(Target.Port)=='{Port}'].Target.Id",
})
