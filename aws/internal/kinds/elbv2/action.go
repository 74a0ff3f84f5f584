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
	// A fixed response is still restored if a URL in its body was stored without its query string: it admits nobody either way.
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
	// The Kubernetes controller gives every load balancer a default 404, and often a redirect to its own HTTPS port. Neither is a sign of use.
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

// protection says how the actions keep requests from the targets, for example by requiring a sign-in. It is "" if they only forward.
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

// withoutQueries replaces each redirect's own query string with "#{query}", and reports whether there was one. A query may hold a secret,
// and would not be redacted when stored, because AWS gives it as a separate field and not inside a URL.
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

// actionToSend keeps TargetGroupArn or ForwardConfig, where AWS returns both. ForwardConfig is sent only for weights or stickiness.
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
