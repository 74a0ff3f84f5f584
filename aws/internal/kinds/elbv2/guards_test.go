package elbv2_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

var old = sim.Tags{"stack": "old"}

// wiki builds a load balancer whose listener forwards to a target group.
func wiki(a *sim.Account) (listener, group string) {
	vpc := a.VPC(nil)
	group = a.TargetGroup("wiki", vpc, "ip", 80, old)
	return a.Listener(a.ALB("wiki", old, a.Subnet(vpc, nil)), 443, group), group
}

func listenerNow(w *World) *graph.Node { return w.Find(w.Scan(), "HTTP:443 on wiki", "listener") }

// watchGuards fails the test if, after any call, a listener forwards without a guard that it had.
func watchGuards(t *testing.T, a *sim.Account) {
	a.OnCall(func(call sim.Call) {
		if open := a.Unguarded(); call.Write && len(open) > 0 {
			t.Errorf("after %s, %v forward without a guard", call.Name, open)
		}
	})
}

func wantOpen(t *testing.T, w *World, r run.Receipt) {
	t.Helper()
	if n := listenerNow(w); n.Closed || !strings.Contains(string(n.Raw), ":targetgroup/wiki/") || len(r.Failed)+len(r.Skipped) > 0 {
		t.Errorf("the listener is %s; failed %v, skipped %v", n.Raw, r.Failed, r.Skipped)
	}
}

func makeRule(t *testing.T, a *sim.Account, listener string, priority int32, actions ...types.Action) {
	t.Helper()
	Must(elb.NewFromConfig(a.Config()).CreateRule(t.Context(), &elb.CreateRuleInput{
		ListenerArn: &listener, Priority: &priority, Conditions: []types.RuleCondition{}, Actions: actions}))(t)
}

func signIn(group string) []types.Action {
	at := new("https://id.example.com")
	return []types.Action{
		{Type: "authenticate-oidc", AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{Issuer: at, AuthorizationEndpoint: at,
			TokenEndpoint: at, UserInfoEndpoint: at, ClientId: new("wiki"), ClientSecret: new("made-up")}},
		{Type: "forward", TargetGroupArn: &group},
	}
}

func TestAListenerOpensAfterItsGuard(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, group := wiki(a)
		a.DenyRule(listener)
		a.Rule(listener, group)
		watchGuards(t, a)
		receipt := w.RoundTrip(Tagged("stack=old"))
		wantOpen(t, w, receipt)
		if !receipt.Complete() {
			t.Errorf("the undo is incomplete: %+v", receipt.Restored)
		}
	})
}

func TestAListenerStaysClosedUntilItsSignInIsMadeAgain(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, group := wiki(a)
		a.Rule(listener, group)
		a.SignInRule(listener, group)
		a.Rule(listener, group)
		watchGuards(t, a)
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		first := w.Undo(name)
		advises := func(h plan.Hold) bool {
			return h.Kind == "listener" && strings.Contains(h.Reason, "rule 2 of HTTP:443 on wiki, which asks for a sign-in; make that again")
		}
		if !listenerNow(w).Closed || !slices.ContainsFunc(first.Kept, advises) || len(WritesNamed(a, "elbv2:CreateRule")) != 1 {
			t.Fatalf("want a closed listener with only its first rule; held %v, writes %v", first.Kept, CallNames(a.Writes()))
		}
		if w.Undo(name); !listenerNow(w).Closed {
			t.Fatal("a second undo opened it")
		}
		makeRule(t, a, listenerNow(w).ID, 2, signIn(w.Find(w.Scan(), "wiki", "target-group").ID)...)
		wantOpen(t, w, w.Undo(name))
		w.Find(w.Scan(), "3 of HTTP:443 on wiki")
	})
}

func TestAnUndoThatIsDeniedLeavesTheListenerClosed(t *testing.T) {
	for _, denied := range []string{"elbv2:CreateRule", "elbv2:ModifyListener"} {
		t.Run(denied, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				listener, _ := wiki(a)
				a.DenyRule(listener)
				watchGuards(t, a)
				name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
				lift := a.Deny(denied)
				if w.Undo(name).Complete() || !listenerNow(w).Closed {
					t.Fatal("the undo is complete, or the listener is open")
				}
				lift()
				wantOpen(t, w, w.Undo(name))
			})
		})
	}
}

func TestAGuardThatIsMadeByHandOpensTheListener(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, _ := wiki(a)
		a.DenyRule(listener)
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		lift := a.Deny("elbv2:CreateRule")
		w.Undo(name)
		lift()
		refusal := types.FixedResponseActionConfig{StatusCode: new("403")}
		makeRule(t, a, listenerNow(w).ID, 1, types.Action{Type: "fixed-response", FixedResponseConfig: &refusal})
		wantOpen(t, w, w.Undo(name))
	})
}

func TestAnUndoThatIsKilledLeavesNoListenerUnguarded(t *testing.T) {
	for _, last := range []string{"elbv2:CreateListener", "elbv2:CreateRule", "elbv2:ModifyListener"} {
		for _, lost := range []float64{0, 1} {
			t.Run(fmt.Sprint(last, " ", lost), func(t *testing.T) {
				Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
					listener, group := wiki(a)
					a.DenyRule(listener)
					a.Rule(listener, group)
					watchGuards(t, a)
					name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
					ctx, kill := context.WithCancel(t.Context())
					defer kill()
					a.OnCall(func(call sim.Call) {
						if call.Name == last {
							kill()
						}
					})
					a.SetChaos(sim.Chaos{LostReply: lost})
					w.Record(w.PlanUndo(name), func(p *plan.Plan) run.Receipt { return Must(w.Start(ctx, p))(t).Wait() })
					a.SetChaos(sim.Chaos{})
					wantOpen(t, w, w.Undo(name))
					w.Find(w.Scan(), "2 of HTTP:443 on wiki")
				})
			})
		}
	}
}

func TestARuleWaitsForTheSignInBeforeItOnAListenerThatStayed(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, group := wiki(a)
		guard, behind := a.SignInRule(listener, group), a.Rule(listener, group)
		watchGuards(t, a)
		plan := w.Plan(IDs(guard, behind))
		for _, s := range plan.Steps {
			if s.Reversal != graph.ForGood {
				t.Errorf("the review says %q of %s", s.Reversal, s.Title)
			}
		}
		name, _ := w.Record(plan, w.Run)
		a.SetChaos(sim.Chaos{StaleRead: 1}) // the deleted rule is still listed, and is no new one
		if first := w.Undo(name); len(first.Restored) > 0 {
			t.Errorf("restored %v", first.Restored)
		}
		time.Sleep(time.Minute)
		makeRule(t, a, listener, 1, signIn(group)...)
		if second := w.Undo(name); len(second.Restored) != 1 {
			t.Errorf("restored %v; held %v", second.Restored, second.Kept)
		}
	})
}

func TestTheSimulatorSeesAListenerThatIsUnguarded(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, group := wiki(a)
		w.Remove(IDs(a.DenyRule(listener)))
		makeRule(t, a, listener, 5, types.Action{Type: "forward", TargetGroupArn: &group})
		if open := a.Unguarded(); !slices.Equal(open, []string{listener}) {
			t.Errorf("unguarded: %v", open)
		}
	})
}

func TestEveryRuleThatDoesMoreThanForwardIsAGuard(t *testing.T) {
	for action, guards := range map[string]bool{
		"forward": false, "authenticate-cognito": true, "jwt-validation": true, "redirect": true, "fixed-response": true, "of-next-year": true,
	} {
		m := Fixtures(t)
		m.Withdraw("listener-rule")
		m.Add(fmt.Sprintf(`replies:
  - elasticloadbalancingv2.DescribeRules:
      Rules: [{RuleArn: "%slistener-rule/app/app/1/1/7", Priority: "7", Actions: [{Type: %s}]}]`, arn, action))
		n := m.Find(m.Scan(), "7 of HTTPS:443 on app")
		if slices.ContainsFunc(n.Links, func(link graph.Link) bool { return link.Protects != "" }) != guards || n.Rank != 7 {
			t.Errorf("%s: rank %d, links %+v", action, n.Rank, n.Links)
		}
	}
}

func TestAListenerThatRenamesHeadersIsClosedUntilItDoes(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, _ := wiki(a)
		const subject = "routing.http.request.x_amzn_mtls_clientcert_subject.header_name"
		named := map[string]*string{listener: new("X-Subject")}
		sim.Handle(a, func(in *elb.DescribeListenerAttributesInput) (*elb.DescribeListenerAttributesOutput, error) {
			attributes := []types.ListenerAttribute{{Key: new(subject), Value: named[*in.ListenerArn]}}
			return &elb.DescribeListenerAttributesOutput{Attributes: attributes}, nil
		})
		sim.Handle(a, func(in *elb.ModifyListenerAttributesInput) (*elb.ModifyListenerAttributesOutput, error) {
			named[*in.ListenerArn] = in.Attributes[0].Value
			return nil, nil
		})
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		lift := a.Deny("elbv2:ModifyListenerAttributes")
		if w.Undo(name); !listenerNow(w).Closed {
			t.Error("it serves, and a client could forge the header")
		}
		lift()
		wantOpen(t, w, w.Undo(name))
		if val.Str(named[listenerNow(w).ID]) != "X-Subject" {
			t.Errorf("the headers are %v", named)
		}
	})
}
