package sim

import (
	"cmp"
	"fmt"
	"slices"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// TargetGroup makes a target group whose targetType is "instance", "ip" or "alb".
func (a *Account) TargetGroup(name, vpc, targetType string, port int32, tags Tags) string {
	defer a.lock()()
	return a.add(&resource{
		kind: kTargetGroup, name: name, class: targetType, port: port, arn: a.arn("elasticloadbalancing", "targetgroup/"+name+"/"+a.hex(16)),
	}, tags, a.must(vpc, kVPC)).id
}

// Register registers an instance, an ALB, or any other target by its id, and returns the registration.
func (a *Account) Register(group, target string, port int32) string {
	defer a.lock()()
	return a.add(&resource{
		kind: kTarget, id: targetID(group, target, port), parent: a.must(group, kTargetGroup), name: target, port: port, state: "healthy",
	}, nil, a.byKey[key{kBalancer, target}], a.byKey[key{kInstance, target}]).id
}

func targetID(group, target string, port int32) string {
	return fmt.Sprintf("%s,%s,%d", group, target, port)
}

func (a *Account) serveTargets() {
	serve(a, a.describeTargetGroups)
	serve(a, a.deleteTargetGroup)
	serve(a, a.describeTargetHealth)
	serve(a, a.deregisterTargets)
}

// balancersOf returns the load balancers that forward to a group. A listener does so through its default rule.
func (a *Account) balancersOf(group *resource) []*resource {
	return slices.Compact(inOrder(each(a.users(group, kListenerRule), func(rule *resource) *resource { return rule.parent.parent })))
}

func (a *Account) describeTargetGroups(in *elbv2.DescribeTargetGroupsInput) (*elbv2.DescribeTargetGroupsOutput, error) {
	rows, next, err := a.byIDOrPage(kTargetGroup, slices.Concat(in.TargetGroupArns, a.idsByName(kTargetGroup, in.Names)), in.Marker)
	if in.LoadBalancerArn != nil {
		var balancer *resource
		balancer, err = a.find(kBalancer, in.LoadBalancerArn)
		rows, next = a.page(where(a.all(kTargetGroup), func(r *resource) bool { return slices.Contains(a.balancersOf(r), balancer) }), in.Marker)
	}
	return &elbv2.DescribeTargetGroupsOutput{NextMarker: next, TargetGroups: each(rows, func(r *resource) types.TargetGroup {
		balancers, protocol := a.balancersOf(r), types.ProtocolEnumHttp
		if r.class == "alb" || len(balancers) > 0 && balancers[0].class == "network" {
			protocol = types.ProtocolEnumTcp
		}
		return types.TargetGroup{
			TargetGroupArn: r.ref(), TargetGroupName: new(r.name), TargetType: types.TargetTypeEnum(r.class),
			Port: new(r.port), Protocol: protocol, VpcId: r.one(kVPC).ref(), LoadBalancerArns: idsOf(balancers),
		}
	})}, err
}

func (a *Account) deleteTargetGroup(in *elbv2.DeleteTargetGroupInput) (*elbv2.DeleteTargetGroupOutput, error) {
	return nil, ignoreMissing(a.destroy(kTargetGroup, in.TargetGroupArn, func(r *resource) error {
		if a.usedBy(r, kListenerRule) {
			return refuse("ResourceInUse", "Target group '%s' is currently in use by a listener or a rule", r.id)
		}
		return nil
	}))
}

func (a *Account) findTarget(group *resource, target types.TargetDescription) (*resource, error) {
	port := *cmp.Or(target.Port, &group.port)
	return a.find(kTarget, new(targetID(group.id, text(target.Id), port)))
}

func (a *Account) describeTargetHealth(in *elbv2.DescribeTargetHealthInput) (*elbv2.DescribeTargetHealthOutput, error) {
	group, err := a.find(kTargetGroup, in.TargetGroupArn)
	if err != nil {
		return nil, err
	}
	if len(in.Targets) == 0 {
		return &elbv2.DescribeTargetHealthOutput{TargetHealthDescriptions: each(a.users(group, kTarget), a.health)}, nil
	}
	return &elbv2.DescribeTargetHealthOutput{TargetHealthDescriptions: each(in.Targets,
		func(target types.TargetDescription) types.TargetHealthDescription {
			if r, err := a.findTarget(group, target); err == nil {
				return a.health(r)
			}
			return types.TargetHealthDescription{Target: &target, TargetHealth: &types.TargetHealth{
				State: types.TargetHealthStateEnumUnused, Reason: types.TargetHealthReasonEnumNotRegistered,
			}}
		})}, nil
}

func (a *Account) health(r *resource) types.TargetHealthDescription {
	health := &types.TargetHealth{State: types.TargetHealthStateEnum(r.state)}
	switch instance := r.one(kInstance); {
	case r.state == "draining":
		health.Reason = types.TargetHealthReasonEnumDeregistrationInProgress
	case !a.usedBy(r.parent, kListenerRule):
		health.State, health.Reason = types.TargetHealthStateEnumUnused, types.TargetHealthReasonEnumNotInUse
	case instance != nil && instance.state != "running":
		health.State, health.Reason = types.TargetHealthStateEnumUnused, types.TargetHealthReasonEnumInvalidState
	}
	return types.TargetHealthDescription{Target: &types.TargetDescription{Id: new(r.name), Port: new(r.port)}, TargetHealth: health}
}

func (a *Account) deregisterTargets(in *elbv2.DeregisterTargetsInput) (*elbv2.DeregisterTargetsOutput, error) {
	return nil, a.change(kTargetGroup, in.TargetGroupArn, func(group *resource) error {
		var targets []*resource
		for _, target := range in.Targets {
			r, err := a.findTarget(group, target)
			if err != nil {
				return err
			}
			targets = append(targets, r)
		}
		for _, r := range targets {
			r.state, a.view.touched = "draining", r
			a.after(TargetDrain, func() { a.remove(r) })
		}
		return nil
	})
}
