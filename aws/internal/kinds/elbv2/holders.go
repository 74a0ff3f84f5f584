package elbv2

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// Listeners, rules and targets take a call for each load balancer or target group. These say which of those a narrow look must ask.
var (
	listenersAround = kind.HoldersUnder[listener](balancers, balancerARN, balancerAbove,
		map[ref.Kind]kind.ParentsOf{ref.LoadBalancer: kind.Themselves, ref.TargetGroup: balancersBefore})
	rulesAround = kind.HoldersUnder[rule](balancers, balancerARN, balancerAbove,
		map[ref.Kind]kind.ParentsOf{ref.Listener: balancersAbove, ref.TargetGroup: balancersBefore})
	registrationsAround = kind.HoldersUnder[registration](targetGroups, groupARN, groupOfRegistration, map[ref.Kind]kind.ParentsOf{
		ref.TargetGroup:    kind.Themselves,
		ref.LoadBalancer:   groupsOfType(types.TargetTypeEnumAlb),
		ref.Listener:       groupsOfType(types.TargetTypeEnumAlb),
		ref.LambdaFunction: groupsOfType(types.TargetTypeEnumLambda),
	})
)

func balancerARN(b balancer) string { return val.Str(b.LoadBalancerArn) }

func groupARN(g types.TargetGroup) string { return val.Str(g.TargetGroupArn) }

// listenerARN matches the ARN of a listener or a rule, which repeats the type, name and id of its load balancer.
var listenerARN = regexp.MustCompile(`^(arn:.+):listener(?:-rule)?(/[^/]+/[^/]+/[^/]+)/`)

func balancerAbove(arn string) string {
	match := listenerARN.FindStringSubmatch(arn)
	if match == nil {
		return ""
	}
	return match[1] + ":loadbalancer" + match[2]
}

// balancersAbove returns every load balancer if an emulator gives a listener an ARN of another form.
func balancersAbove(l *kind.Look, listenerARNs []string) ([]string, error) {
	above := val.Map(listenerARNs, balancerAbove)
	if !slices.Contains(above, "") {
		return above, nil
	}
	all, err := kind.Fetch(l, balancers)
	return val.Map(all, balancerARN), err
}

// balancersBefore returns the load balancers that AWS says route traffic to some target groups.
func balancersBefore(l *kind.Look, groupARNs []string) ([]string, error) {
	all, err := kind.Fetch(l, targetGroups)
	asked := val.Where(all, func(g types.TargetGroup) bool { return slices.Contains(groupARNs, groupARN(g)) })
	return val.Flat(asked, func(g types.TargetGroup) []string { return g.LoadBalancerArns }), err
}

func groupsOfType(sort types.TargetTypeEnum) kind.ParentsOf {
	return func(l *kind.Look, _ []string) ([]string, error) {
		all, err := kind.Fetch(l, targetGroups)
		return val.Map(val.Where(all, func(g types.TargetGroup) bool { return g.TargetType == sort }), groupARN), err
	}
}

func groupOfRegistration(id string) string {
	group, _, isID := strings.Cut(id, ",")
	return val.Of(val.When(isID, group))
}
