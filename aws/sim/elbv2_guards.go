package sim

import (
	"cmp"
	"slices"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// byCall is the state of a listener rule, a role or a role's policy that an SDK call set, and not a builder.
const byCall = "set by a call"

// DenyRule adds a listener rule that answers 403.
func (a *Account) DenyRule(listener string) string {
	defer a.lock()()
	r := a.addListenerRule(a.must(listener, kListener))
	r.checks = []types.Action{fixedResponse("403")}
	return r.id
}

// SignInRule adds a listener rule that forwards to a target group after an OIDC sign-in. AWS never gives out its client secret.
func (a *Account) SignInRule(listener, group string) string {
	defer a.lock()()
	r := a.addListenerRule(a.must(listener, kListener), a.must(group, kTargetGroup))
	r.checks = []types.Action{{Type: types.ActionTypeEnumAuthenticateOidc,
		AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{Issuer: new("https://id.example.com"), ClientId: new("site")}}}
	return r.id
}

// Unguarded returns the listeners that an SDK call has made forward traffic while an earlier guard rule (a deny or a sign-in) is missing. A
// restored listener is compared with any that had the same port on a load balancer of the same name.
func (a *Account) Unguarded() []string {
	defer a.lock()()
	rules := a.byKind[kListenerRule]
	guards := where(rules, func(r *resource) bool { return !r.builtin && len(r.checks) > 0 })
	missing := where(guards, func(was *resource) bool {
		return firstLive(guards, func(r *resource) bool { return sameListener(r, was) && r.size == was.size }) == nil
	})
	exposed := where(rules, func(r *resource) bool {
		forwards := r.live() && r.state == byCall && len(r.checks) == 0 && r.one(kTargetGroup) != nil
		return forwards && slices.ContainsFunc(missing, func(guard *resource) bool {
			return sameListener(r, guard) && (r.builtin || guard.size < r.size)
		})
	})
	return idsOf(slices.Compact(inOrder(each(exposed, func(r *resource) *resource { return r.parent }))))
}

func sameListener(rule, other *resource) bool {
	return rule.parent.port == other.parent.port && rule.parent.parent.name == other.parent.parent.name
}

func fixedResponse(status string) types.Action {
	return types.Action{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &types.FixedResponseActionConfig{StatusCode: &status}}
}

// actions returns the actions of a listener or a rule.
func actions(r *resource) []types.Action {
	groups := r.many(kTargetGroup)
	switch {
	case len(groups) == 0 && len(r.checks) == 0:
		return []types.Action{fixedResponse("404")}
	case len(groups) == 0:
		return slices.Clone(r.checks)
	}
	forward := types.Action{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{
		TargetGroups: each(groups, func(group *resource) types.TargetGroupTuple {
			return types.TargetGroupTuple{TargetGroupArn: group.ref(), Weight: new(int32(1))}
		}),
	}}
	if len(groups) == 1 {
		forward.TargetGroupArn = groups[0].ref()
	}
	return append(slices.Clone(r.checks), forward)
}

// checksIn returns the actions other than forward, or an error if the load balancer does not accept them.
func checksIn(all []types.Action, balancer *resource) ([]types.Action, error) {
	checks := where(all, func(action types.Action) bool { return action.Type != types.ActionTypeEnumForward })
	for i, check := range checks {
		switch {
		case balancer.class != "application":
			return nil, refuse("InvalidLoadBalancerAction", "The action type '%s' is not valid with a network load balancer", check.Type)
		case check.AuthenticateOidcConfig != nil && check.AuthenticateOidcConfig.ClientSecret == nil:
			return nil, refuse("InvalidLoadBalancerAction", "A client secret must be specified")
		case check.AuthenticateOidcConfig != nil:
			checks[i].AuthenticateOidcConfig = new(*check.AuthenticateOidcConfig)
			checks[i].AuthenticateOidcConfig.ClientSecret = nil
		}
	}
	return checks, nil
}

// modifyListener models only the default actions.
func (a *Account) modifyListener(in *elbv2.ModifyListenerInput) (*elbv2.ModifyListenerOutput, error) {
	return nil, a.change(kListener, in.ListenerArn, func(listener *resource) error {
		groups, groupErr := a.forwardedTo(in.DefaultActions)
		checks, checkErr := checksIn(in.DefaultActions, listener.parent)
		if groupErr != nil || checkErr != nil || len(in.DefaultActions) == 0 {
			return cmp.Or(groupErr, checkErr)
		}
		rule := firstLive(ofKind(listener.users, kListenerRule), func(r *resource) bool { return r.builtin })
		rule.state = byCall
		for _, r := range []*resource{listener, rule} {
			for _, old := range r.many(kTargetGroup) {
				r.unlink(old)
			}
			r.link(groups...)
			r.checks = checks
		}
		return nil
	})
}
