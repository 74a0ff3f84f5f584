package wafv2_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

const regional = "arn:aws:wafv2:us-east-1:123456789012:regional/"

// firewall models one web ACL, which applies one rule group, in front of a load balancer.
type firewall struct {
	acl     *types.WebACL
	group   *types.RuleGroup
	on      string    // the load balancer
	readyAt time.Time // until then, WAF does not find a new load balancer
	made    int
}

func (f *firewall) newID(sort, name string) (id, arn *string) {
	f.made++
	id = new(fmt.Sprintf("0000000-%d", f.made))
	return id, new(regional + sort + "/" + name + "/" + *id)
}

func guarded(a *sim.Account, match types.Statement) *firewall {
	vpc, quiet := a.VPC(nil), &types.VisibilityConfig{MetricName: new("blog")}
	f := &firewall{on: a.ALB("blog", nil, a.Subnet(vpc, nil))}
	a.Listener(f.on, 80, a.TargetGroup("posts", vpc, "ip", 80, nil))
	f.group = &types.RuleGroup{Name: new("bad-bots"), Capacity: new(int64(9)), VisibilityConfig: quiet,
		Rules: []types.Rule{{Name: new("bots"), VisibilityConfig: quiet, Statement: &match}}}
	f.group.Id, f.group.ARN = f.newID("rulegroup", "bad-bots")
	applies := &types.Statement{RuleGroupReferenceStatement: &types.RuleGroupReferenceStatement{ARN: f.group.ARN}}
	f.acl = &types.WebACL{Name: new("front-door"), DefaultAction: &types.DefaultAction{}, VisibilityConfig: quiet,
		Rules: []types.Rule{{Name: new("bots"), VisibilityConfig: quiet, Statement: applies}}}
	f.acl.Id, f.acl.ARN = f.newID("webacl", "front-door")
	f.serveRuleGroup(a)
	f.serveACL(a)
	f.serveAssociation(a)
	return f
}

func (f *firewall) serveRuleGroup(a *sim.Account) {
	sim.Handle(a, func(in *wafv2.ListRuleGroupsInput) (*wafv2.ListRuleGroupsOutput, error) {
		g := val.Of(f.group)
		listed := types.RuleGroupSummary{Id: g.Id, ARN: g.ARN, Name: g.Name}
		return &wafv2.ListRuleGroupsOutput{RuleGroups: UnlessDeleted(f.group == nil || in.Scope != types.ScopeRegional, listed)}, nil
	})
	sim.Handle(a, func(*wafv2.GetRuleGroupInput) (*wafv2.GetRuleGroupOutput, error) {
		return &wafv2.GetRuleGroupOutput{RuleGroup: f.group}, nil
	})
	sim.Handle(a, func(*wafv2.DeleteRuleGroupInput) (*wafv2.DeleteRuleGroupOutput, error) {
		f.group = nil
		return nil, nil
	})
	sim.Handle(a, func(in *wafv2.CreateRuleGroupInput) (*wafv2.CreateRuleGroupOutput, error) {
		f.group = val.Recast[types.RuleGroup](in)
		f.group.Id, f.group.ARN = f.newID("rulegroup", *in.Name)
		return &wafv2.CreateRuleGroupOutput{Summary: &types.RuleGroupSummary{Id: f.group.Id, ARN: f.group.ARN}}, nil
	})
}

func (f *firewall) serveACL(a *sim.Account) {
	sim.Handle(a, func(in *wafv2.ListWebACLsInput) (*wafv2.ListWebACLsOutput, error) {
		acl := val.Of(f.acl)
		listed := types.WebACLSummary{Id: acl.Id, ARN: acl.ARN, Name: acl.Name}
		return &wafv2.ListWebACLsOutput{WebACLs: UnlessDeleted(f.acl == nil || in.Scope != types.ScopeRegional, listed)}, nil
	})
	sim.Handle(a, func(*wafv2.GetWebACLInput) (*wafv2.GetWebACLOutput, error) {
		return &wafv2.GetWebACLOutput{WebACL: f.acl}, nil
	})
	sim.Handle(a, func(*wafv2.DeleteWebACLInput) (*wafv2.DeleteWebACLOutput, error) {
		f.acl = nil
		return nil, nil
	})
	sim.Handle(a, func(in *wafv2.CreateWebACLInput) (*wafv2.CreateWebACLOutput, error) {
		f.acl = val.Recast[types.WebACL](in)
		f.acl.Id, f.acl.ARN = f.newID("webacl", *in.Name)
		return &wafv2.CreateWebACLOutput{Summary: &types.WebACLSummary{Id: f.acl.Id, ARN: f.acl.ARN}}, nil
	})
}

func (f *firewall) serveAssociation(a *sim.Account) {
	sim.Handle(a, func(in *wafv2.ListResourcesForWebACLInput) (*wafv2.ListResourcesForWebACLOutput, error) {
		none := in.ResourceType != types.ResourceTypeApplicationLoadBalancer || !a.Alive()[f.on]
		return &wafv2.ListResourcesForWebACLOutput{ResourceArns: UnlessDeleted(none, f.on)}, nil
	})
	sim.Handle(a, func(in *wafv2.AssociateWebACLInput) (*wafv2.AssociateWebACLOutput, error) {
		if time.Now().Before(f.readyAt) {
			return nil, sim.Refuse("WAFUnavailableEntityException", "AWS WAF couldn't retrieve the resource that you requested.")
		}
		f.on = *in.ResourceArn
		return nil, nil
	})
}

var (
	everything = IDs("blog", "front-door", "bad-bots")
	byCountry  = types.Statement{GeoMatchStatement: &types.GeoMatchStatement{CountryCodes: []types.CountryCode{"AQ"}}}
)

func closed(w *World) bool { return w.Find(w.Scan(), "HTTP:80 on blog").Closed }

func TestAListenerOpensOnceItsWebACLIsAttached(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		f := guarded(a, byCountry)
		f.readyAt = time.Now().Add(5 * time.Minute)
		receipt := w.RoundTrip(everything)
		attached, opened := WritesNamed(a, "wafv2:AssociateWebACL"), WritesNamed(a, "elbv2:ModifyListener")
		if !receipt.Complete() || len(attached) != 1 || len(opened) != 1 || opened[0].Time.Before(attached[0].Time) || closed(w) {
			t.Errorf("the writes were %v, and the receipt %+v", CallNames(a.Writes()), receipt)
		}
	})
}

func TestAListenerStaysClosedWhileAnyPartOfItsWebACLIsDenied(t *testing.T) {
	for _, denied := range []string{"wafv2:CreateRuleGroup", "wafv2:CreateWebACL", "wafv2:AssociateWebACL"} {
		t.Run(denied, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				guarded(a, byCountry)
				name, _ := w.Record(w.Plan(everything), w.Run)
				lift := a.Deny(denied)
				if w.Undo(name); !closed(w) {
					t.Error("it serves without its web ACL")
				}
				lift()
				if receipt := w.Undo(name); !receipt.Complete() || closed(w) {
					t.Errorf("it is not open: %+v", receipt)
				}
			})
		})
	}
}

func TestAWebACLDoesNotComeBackWithoutItsRuleGroup(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		f := guarded(a, types.Statement{ByteMatchStatement: &types.ByteMatchStatement{SearchString: []byte("password")}})
		p := w.Plan(everything)
		if !slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return s.Kind == "web-acl" && s.Reversal == graph.ForGood }) {
			t.Errorf("the review promises the web ACL: %+v", p.Steps)
		}
		name, _ := w.Record(p, w.Run)
		first := w.Undo(name)
		if f.acl != nil || !closed(w) || len(first.Kept) != 1 || !strings.Contains(first.Kept[0].Reason, "filters its requests") {
			t.Fatalf("the ACL is %v, and the undo held %v", f.acl, first.Kept)
		}
		f.acl, f.on = &types.WebACL{Name: new("by-hand")}, w.Find(w.Scan(), "blog", "load-balancer").ID
		f.acl.Id, f.acl.ARN = f.newID("webacl", "by-hand")
		if w.Undo(name); closed(w) {
			t.Error("it stays closed behind the new web ACL")
		}
	})
}
