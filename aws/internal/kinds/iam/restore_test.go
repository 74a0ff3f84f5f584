package iam_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

var old = sim.Tags{"stack": "old"}

// deployer builds a role that is allowed and denied by inline policies, and by attached ones if attached is set.
func deployer(t *testing.T, a *sim.Account, attached bool) {
	role := a.Role("deployer", old)
	a.InlineDeny(role)
	if attached {
		a.Attach(role, a.Policy("deploy", old))
		a.Attach(role, a.DenyPolicy("not-production", old))
	}
	a.OnCall(func(call sim.Call) {
		if open := a.MoreOpen(); call.Write && len(open) > 0 {
			t.Errorf("after %s, %v can be assumed without a deny", call.Name, open)
		}
	})
}

// policiesOf writes all that decides what the role may do, and who may assume it.
func policiesOf(t *testing.T, a *sim.Account) string {
	out := Must(iam.NewFromConfig(a.Config()).GetAccountAuthorizationDetails(t.Context(), &iam.GetAccountAuthorizationDetailsInput{}))(t)
	var all []string
	for _, r := range out.RoleDetailList {
		all = slices.Concat(all, []string{*r.AssumeRolePolicyDocument},
			val.Map(r.RolePolicyList, func(p types.PolicyDetail) string { return *p.PolicyName + *p.PolicyDocument }),
			val.Map(r.AttachedManagedPolicies, func(p types.AttachedPolicy) string { return *p.PolicyName }))
	}
	for _, p := range out.Policies {
		all = append(all, fmt.Sprint(*p.PolicyName, len(p.PolicyVersionList)))
	}
	return strings.Join(val.Union(all), "\n")
}

// killedUndo ends an undo once AWS has carried out so many of its writes. It reports whether it got that far.
func killedUndo(w *World, a *sim.Account, name string, writes int) bool {
	ctx, kill := context.WithCancel(w.T.Context())
	defer kill()
	var made atomic.Int64
	a.OnCall(func(call sim.Call) {
		if call.Applied && made.Add(1) == int64(writes) {
			kill()
		}
	})
	w.Record(w.PlanUndo(name), func(p *plan.Plan) run.Receipt { return Must(w.Start(ctx, p))(w.T).Wait() })
	return ctx.Err() != nil
}

func TestAnUndoThatIsKilledAtAnyCallLeavesNoRoleMoreOpen(t *testing.T) {
	for name, c := range map[string]struct {
		attached bool
		denied   string
	}{
		"inline denies":          {false, ""},
		"attached denies":        {true, ""},
		"half a role's delete":   {true, "iam:DeleteRole"},
		"half a policy's delete": {true, "iam:DeletePolicy"},
	} {
		for writes, killed := 1, true; killed; writes++ {
			killed = false
			t.Run(fmt.Sprint(name, " ", writes), func(t *testing.T) {
				SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
					deployer(t, a, c.attached)
					before := policiesOf(t, a)
					if c.denied != "" {
						a.Deny(c.denied)
					}
					run, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
					time.Sleep(time.Hour)
					killed = killedUndo(w, a, run, writes)
					time.Sleep(time.Hour)
					receipt := w.Undo(run)
					if after := policiesOf(t, a); after != before || !receipt.Complete() {
						t.Errorf("it had\n%s\nand has\n%s\nafter %+v", before, after, receipt)
					}
				})
			})
		}
	}
}

func TestARoleStaysClosedUntilOneOfAWSsPoliciesThatDeniesCanBeAttached(t *testing.T) {
	for name, read := range map[string]bool{"IAMAuditRootUserCredentials": true, "AWSDenyAll": false} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
			a.Attach(a.Role("auditor", old), "arn:aws:iam::aws:policy/"+name)
			sim.Handle(a, func(*iam.GetPolicyVersionInput) (*iam.GetPolicyVersionOutput, error) {
				document := `{"Statement": [{"Effect": "Deny", "NotAction": "iam:Get*"}, {"Effect": "Allow", "Action": "iam:Get*"}]}`
				return &iam.GetPolicyVersionOutput{PolicyVersion: &types.PolicyVersion{Document: &document}}, nil
			})
			if !read {
				a.Deny("iam:GetPolicyVersion")
			}
			run, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
			a.Deny("iam:AttachRolePolicy")
			if receipt := w.Undo(run); receipt.Complete() || !w.Find(w.Scan(), "auditor").Closed {
				t.Errorf("without %s it can be assumed after %+v", name, receipt)
			}
		})
	}
}

func TestARoleWithoutDeniesIsMadeWithItsOwnTrust(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.Attach(a.Role("reader", old), a.Policy("read", old))
		w.RoundTrip(Tagged("stack=old"))
		if opened := WritesNamed(a, "iam:UpdateAssumeRolePolicy"); len(opened) > 0 {
			t.Errorf("it was closed, and opened by %v", opened)
		}
	})
}

func TestTheSimulatorSeesARoleThatIsMoreOpen(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.InlineDeny(a.Role("deployer", old))
		w.Remove(Tagged("stack=old"))
		in := &iam.CreateRoleInput{RoleName: new("deployer"), AssumeRolePolicyDocument: new(`{"Statement": {"Effect": "Allow"}}`)}
		Must(iam.NewFromConfig(a.Config()).CreateRole(t.Context(), in))(t)
		if open := a.MoreOpen(); !slices.Equal(open, []string{"deployer"}) {
			t.Errorf("more open: %v", open)
		}
	})
}

func TestAUserThatStayedGetsItsDeniesBackBeforeItsAllows(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		inline := func(name, effect string) types.PolicyDetail {
			return types.PolicyDetail{PolicyName: &name, PolicyDocument: new(`{"Statement": {"Effect": "` + effect + `"}}`)}
		}
		user := types.UserDetail{UserName: new("contractor"),
			UserPolicyList: []types.PolicyDetail{inline("all", "Allow"), inline("edited", "Allow"), inline("not-billing", "Deny")}}
		var there []string
		sim.Handle(a, func(*iam.GetAccountAuthorizationDetailsInput) (*iam.GetAccountAuthorizationDetailsOutput, error) {
			return &iam.GetAccountAuthorizationDetailsOutput{UserDetailList: []types.UserDetail{user}}, nil
		})
		sim.Handle(a, func(*iam.GetUserInput) (*iam.GetUserOutput, error) {
			return &iam.GetUserOutput{User: &types.User{UserName: user.UserName}}, nil
		})
		sim.Handle(a, func(*iam.DeleteUserPolicyInput) (*iam.DeleteUserPolicyOutput, error) { return nil, nil })
		sim.Handle(a, func(*iam.ListUserPoliciesInput) (*iam.ListUserPoliciesOutput, error) {
			return &iam.ListUserPoliciesOutput{PolicyNames: there}, nil
		})
		sim.Handle(a, func(in *iam.PutUserPolicyInput) (*iam.PutUserPolicyOutput, error) {
			there = append(there, *in.PolicyName)
			return nil, nil
		})
		a.Deny("iam:DeleteUser")
		run, _ := w.Record(w.Plan(IDs("contractor")), w.Run)
		there = []string{"edited"}
		if receipt := w.Undo(run); !slices.Equal(there, []string{"edited", "not-billing", "all"}) || len(receipt.Lost) != 1 {
			t.Errorf("it has %v, and lost %v", there, receipt.Lost)
		}
	})
}
