package elbv2

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

var (
	actionSecrets = []string{"AuthenticationRequestExtraParams"}
	// A fixed response whose page has lost the query of a link still lets nobody in.
	actionsDoWithout = []string{"MessageBody"}
)

func actionLinks(field string) kind.Links[types.Action] {
	return kind.All(
		kind.Blocks(ref.TargetGroup, field, "{a} forwards to {b}", func(a types.Action) []string {
			groups := val.Map(val.Of(a.ForwardConfig).TargetGroups, func(t types.TargetGroupTuple) string { return val.Str(t.TargetGroupArn) })
			return append(groups, val.Str(a.TargetGroupArn))
		}, kind.Code(resourceInUse), kind.SweepsB),
		kind.Uses(ref.UserPool, field, "{a} signs people in with {b}", func(a types.Action) []string {
			return val.Strs(val.Of(a.AuthenticateCognitoConfig).UserPoolArn)
		}, kind.Needed),
	)
}

func describeActions(d *kind.Draft, on listener, actions []types.Action) {
	// The Kubernetes controller gives every load balancer a closing 404, and often a redirect to its own HTTPS port.
	// Neither serves anyone by itself.
	routine := ofKubernetes(balancerName(val.Str(on.LoadBalancerArn)))
	for _, a := range actions {
		host, status := cmp.Or(val.Str(val.Of(a.RedirectConfig).Host), "#{host}"), val.Str(val.Of(a.FixedResponseConfig).StatusCode)
		switch {
		case a.Type == types.ActionTypeEnumRedirect && (!routine || host != "#{host}"):
			d.Working = "it answers by itself, with a redirect"
		case a.Type == types.ActionTypeEnumFixedResponse && (!routine || status != "404"):
			d.Working = "it answers by itself, with a fixed response"
		case a.Type == types.ActionTypeEnumAuthenticateOidc:
			d.ForGood = "AWS does not give out the client secret of its sign-in action"
		}
	}
}

// protection says how some actions keep requests from what would get them otherwise. It is empty if they only forward.
func protection(actions []types.Action) string {
	has := func(sorts ...types.ActionTypeEnum) bool {
		return slices.ContainsFunc(actions, func(a types.Action) bool { return slices.Contains(sorts, a.Type) })
	}
	unknown := slices.IndexFunc(actions, func(a types.Action) bool { return a.Type != types.ActionTypeEnumForward })
	switch {
	case has(types.ActionTypeEnumAuthenticateOidc, types.ActionTypeEnumAuthenticateCognito):
		return "asks for a sign-in"
	case has(types.ActionTypeEnumJwtValidation):
		return "asks for a token"
	case has(types.ActionTypeEnumFixedResponse):
		return "answers with a fixed response"
	case has(types.ActionTypeEnumRedirect):
		return "redirects"
	case unknown >= 0:
		return "has the action " + string(actions[unknown].Type)
	}
	return ""
}

const lacksQuery = "the query of its redirect, which may hold a secret"

// withoutQueries makes each redirect that has a query of its own pass on the request's, and reports whether there was one.
// AWS keeps the parts of a redirect's URL apart, so its query would not be told from other text when it is stored.
func withoutQueries(actions []types.Action) (safe []types.Action, had bool) {
	safe = val.Map(actions, func(a types.Action) types.Action {
		if strings.Contains(val.Str(val.Of(a.RedirectConfig).Query), "=") {
			a.RedirectConfig, had = new(*a.RedirectConfig), true
			a.RedirectConfig.Query = new("#{query}")
		}
		return a
	})
	return safe, had
}

// actionToSend names a single target group in one way, where AWS reports two. The longer is sent only if it says more.
func actionToSend(a types.Action) types.Action {
	forward := val.Of(a.ForwardConfig)
	sticky := val.Of(forward.TargetGroupStickinessConfig)
	weighted := slices.ContainsFunc(forward.TargetGroups, func(t types.TargetGroupTuple) bool { return t.Weight != nil && *t.Weight != 1 })
	switch {
	case a.TargetGroupArn == nil:
	case weighted || val.Of(sticky.Enabled) || val.Of(sticky.DurationSeconds) > 0:
		a.TargetGroupArn = nil
	default:
		a.ForwardConfig = nil
	}
	return a
}
