package ec2

import (
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// registration is an instance's membership of a target group. Termination removes it, so no step of the delete records it.
type registration struct {
	TargetGroupArn *string
	Port           *int32

	instance string
}

var registrations = kind.Each(kind.List[types.TargetGroup]((*elb.Client).DescribeTargetGroups, &elb.DescribeTargetGroupsInput{}),
	(*elb.Client).DescribeTargetHealth,
	func(g types.TargetGroup) *elb.DescribeTargetHealthInput {
		return val.When(g.TargetType == types.TargetTypeEnumInstance, elb.DescribeTargetHealthInput{TargetGroupArn: g.TargetGroupArn})
	},
	func(g types.TargetGroup, out *elb.DescribeTargetHealthOutput) []registration {
		staying := val.Where(out.TargetHealthDescriptions, func(t types.TargetHealthDescription) bool {
			state := val.Of(t.TargetHealth).State
			return t.Target != nil && state != types.TargetHealthStateEnumDraining && state != types.TargetHealthStateEnumUnhealthyDraining
		})
		return val.Map(staying, func(t types.TargetHealthDescription) registration {
			return registration{g.TargetGroupArn, t.Target.Port, val.Str(t.Target.Id)}
		})
	})

// readRegistrations skips an instance in an Auto Scaling group, since the group registers its instances itself.
var readRegistrations = kind.NewDetail(func(l *kind.Look, i *instance) error {
	if i.scalingGroup() != "" {
		return nil
	}
	all, err := kind.Fetch(l, registrations)
	i.Registrations = val.Where(all, func(r registration) bool { return r.instance == val.Str(i.InstanceId) })
	return err
}, api.For((*elb.Client).DescribeTargetGroups), api.For((*elb.Client).DescribeTargetHealth))

// registerAgain skips a target group that no longer exists. The receipt reports that as a difference.
var registerAgain = kind.NewWrite(func(j *kind.Job, i *instance) error {
	for _, r := range i.Registrations {
		in := &elb.RegisterTargetsInput{TargetGroupArn: r.TargetGroupArn, Targets: []types.TargetDescription{{Id: i.InstanceId, Port: r.Port}}}
		_, err := api.Call(j.Ctx, j.Site, (*elb.Client).RegisterTargets, in)
		if api.UnlessGone(err) != nil {
			return err
		}
	}
	return nil
}, nil, api.For((*elb.Client).RegisterTargets))
