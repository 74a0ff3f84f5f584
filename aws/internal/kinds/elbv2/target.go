package elbv2

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type registration struct {
	types.TargetDescription
	State          types.TargetHealthStateEnum
	TargetGroupArn *string
	Group          types.TargetGroup
	// Passing means that the target's IP address belongs to a task or a pod, whose replacement gets a different address.
	Passing bool
	// Pinned means that the target is a Lambda function whose policy admits only this exact target group, and so not a restored copy.
	Pinned bool
}

var _ = kind.Register(kind.Spec[registration]{
	// A target drains for 300 s by default, and for an hour at most.
	Kind: graph.Kind{Name: "target-registration", Noun: "target", Verb: "deregister", Attachment: true, Severable: true,
		Wait: 5 * time.Minute, Deadline: 65 * time.Minute, Plumbing: true, Differs: []string{"State", "Group"}},
	Known: kind.Known{Terraform: "aws_lb_target_group_attachment"},
	List: kind.Each(kind.Near(targetGroups, func(g types.TargetGroup) *string { return g.VpcId }), (*elb.Client).DescribeTargetHealth,
		func(g types.TargetGroup) *elb.DescribeTargetHealthInput {
			return &elb.DescribeTargetHealthInput{TargetGroupArn: g.TargetGroupArn}
		},
		registrationsIn),
	Find:    kind.Under(targetGroups, func(r registration) types.TargetGroup { return r.Group }),
	Holders: registrationsAround,
	Tags:    kind.NoTags,
	// This only repeats its target group.
	Provenance: []string{"Group"},
	Describe: func(d *kind.Draft, r registration) {
		d.ID, d.VPC = fmt.Sprintf("%s,%s,%d", val.Str(r.TargetGroupArn), val.Str(r.Id), r.port()), val.Str(r.Group.VpcId)
		d.Name = fmt.Sprintf("%s:%d in %s", balancerName(val.Str(r.Id)), r.port(), val.Str(r.Group.TargetGroupName))
		d.State(string(r.State), "", "draining unhealthy.draining")
		if r.Passing {
			d.ForGood = "it is a task or a pod, and whatever runs that registers its own"
		}
		if r.Pinned {
			d.ForGood = "the function's permission names the target group by an ARN that a copy will not have"
		}
	},
	Price: kind.Free[registration],
	Links: kind.All(
		kind.PartOf(ref.TargetGroup, "TargetHealthDescriptions", func(r registration) []string { return val.Strs(r.TargetGroupArn) }),
		kind.When(func(r registration) bool { return r.Group.TargetType == types.TargetTypeEnumAlb }, kind.Saying(kind.All(
			kind.Blocks(ref.Listener, "Target.Id", "", func(r registration) []string { return []string{listenerOn(val.Str(r.Id), r.port())} },
				kind.Code(resourceInUse)),
			kind.Blocks(ref.LoadBalancer, "Target.Id", "", registration.target, kind.Code(resourceInUse)),
		), registration.holdOnBalancer)),
		// A target group with no load balancer gets no traffic, so deleting its targets breaks nothing.
		kind.When(func(r registration) bool { return len(r.Group.LoadBalancerArns) > 0 }, kind.Saying(kind.All(
			kind.When(func(r registration) bool { return r.Group.TargetType == types.TargetTypeEnumLambda },
				kind.Uses(ref.LambdaFunction, "Target.Id", "", func(r registration) []string { return []string{names.WholeARN(val.Str(r.Id))} },
					kind.Loose)),
			kind.When(func(r registration) bool { return strings.HasPrefix(val.Str(r.Id), "i-") },
				kind.Uses(ref.Instance, "Target.Id", "", registration.target, kind.Loose, kind.Mended)),
		), func(r registration) string {
			return "{b} is a registered target of target group " + val.Str(r.Group.TargetGroupName)
		})),
	),
	Delete: kind.Do((*elb.Client).DeregisterTargets, func(r registration) *elb.DeregisterTargetsInput {
		return &elb.DeregisterTargetsInput{
			TargetGroupArn: r.TargetGroupArn, Targets: []types.TargetDescription{r.TargetDescription},
		}
	}),
	Restore: kind.Restore[registration]{
		Needs: kind.Details(kind.NewDetail(readPassing, api.For((*ec2.Client).DescribeNetworkInterfaces)), readPinned),
		Calls: kind.Do((*elb.Client).RegisterTargets, func(r registration) *elb.RegisterTargetsInput {
			return &elb.RegisterTargetsInput{TargetGroupArn: r.TargetGroupArn, Targets: []types.TargetDescription{r.toRegister()}}
		}),
	},
	Watch: "elbv2 describe-target-health --target-group-arn {TargetGroupArn} " +
		"--query TargetHealthDescriptions[?Target.Id=='{Id}'&&to_string(Target.Port)=='{Port}'].Target.Id",
})

func registrationsIn(g types.TargetGroup, out *elb.DescribeTargetHealthOutput) []registration {
	g = types.TargetGroup{TargetGroupArn: g.TargetGroupArn, TargetGroupName: g.TargetGroupName, TargetType: g.TargetType,
		Port: g.Port, VpcId: g.VpcId, LoadBalancerArns: g.LoadBalancerArns}
	var found []registration
	for _, t := range out.TargetHealthDescriptions {
		health := val.Of(t.TargetHealth)
		if t.Target != nil && health.Reason != types.TargetHealthReasonEnumNotRegistered {
			found = append(found, registration{TargetDescription: *t.Target, State: health.State, TargetGroupArn: g.TargetGroupArn, Group: g})
		}
	}
	return found
}

func (r registration) port() int32 { return val.Of(cmp.Or(r.Port, r.Group.Port)) }

func (r registration) target() []string { return val.Strs(r.Id) }

// holdOnBalancer explains why an ALB that is a target cannot be deleted. It names the target group, which AWS's error does not.
func (r registration) holdOnBalancer() string {
	why := balancerName(val.Str(r.Id)) + " is a registered target of target group " + val.Str(r.Group.TargetGroupName)
	if len(r.Group.LoadBalancerArns) > 0 {
		why += ", behind network load balancer " + balancerName(r.Group.LoadBalancerArns[0])
	}
	return why
}

// toRegister drops the availability zone, which AWS accepts only for IP targets.
func (r registration) toRegister() types.TargetDescription {
	target := r.TargetDescription
	if r.Group.TargetType != types.TargetTypeEnumIp {
		target.AvailabilityZone = nil
	}
	return target
}

var interfaces = kind.List[ec2types.NetworkInterface]((*ec2.Client).DescribeNetworkInterfaces,
	&ec2.DescribeNetworkInterfacesInput{MaxResults: new(int32(1000)), IncludeManagedResources: new(true)})

// readPassing sets Passing, so that an undo does not register an IP address that may belong to another workload by then.
func readPassing(l *kind.Look, r *registration) error {
	if r.Group.TargetType != types.TargetTypeEnumIp {
		return nil
	}
	if ofKubernetes(val.Str(r.Group.TargetGroupName)) {
		r.Passing = true
		return nil
	}
	all, err := kind.Fetch(l, interfaces)
	r.Passing = slices.ContainsFunc(all, func(n ec2types.NetworkInterface) bool {
		isTarget := val.Str(n.VpcId) == val.Str(r.Group.VpcId) && val.Str(n.PrivateIpAddress) == val.Str(r.Id)
		return isTarget && strings.Contains(val.Str(n.Description), ":attachment/")
	})
	return err
}
