package awstest

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// policies holds the actions for browsing, for deleting besides, and for undoing besides.
var policies = sync.OnceValue(func() [3][]string {
	browse, remove := aws.Actions()
	return [3][]string{browse, remove, aws.UndoActions()}
})

// HoldToPolicy fails a test that makes a call which unsnarl policy would not allow.
func HoldToPolicy(t testing.TB) func(*middleware.Stack) error {
	check := func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
		middleware.InitializeOutput, middleware.Metadata, error,
	) {
		action := api.OperationOf(in.Parameters).Action()
		allowed := policies()[0]
		w, writing := graph.Permitted(ctx)
		switch {
		case slices.Contains(aws.UndoingActions, w.Action):
			allowed = slices.Concat(allowed, policies()[2])
		case len(w.Untag) > 0: // only a role that parks has anything to untag
			allowed = slices.Concat(allowed, policies()[1], policies()[2])
		case writing:
			allowed = slices.Concat(allowed, policies()[1])
		}
		// The policy leaves it to the operator to say which roles may be assumed.
		if action != "sts:AssumeRole" && !slices.ContainsFunc(allowed, func(other string) bool { return strings.EqualFold(other, action) }) {
			t.Errorf("the policy does not allow %s", action)
		}
		return next.HandleInitialize(ctx, in)
	}
	return func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Policy", check), middleware.After)
	}
}
