package aws_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAChangeSinceTheReviewDeletesNothing(t *testing.T) {
	type account struct{ vpc, subnet, group, elb, zone string }
	changes := map[string]func(*sim.Account, account){
		"new blocker":             func(a *sim.Account, in account) { a.Instance(in.subnet, nil, in.group) },
		"a rule in":               func(a *sim.Account, in account) { a.Allow(a.Group(in.vpc, "new", nil), in.group) },
		"new user":                func(a *sim.Account, in account) { a.Alias(in.zone, "www.example.com", in.elb) },
		"now kept":                func(a *sim.Account, in account) { a.Tag(in.group, kept) },
		"now tagged as shared":    func(a *sim.Account, in account) { a.Tag(in.group, sim.Tags{"kubernetes.io/cluster/a": "shared"}) },
		"re-created":              func(a *sim.Account, in account) { a.Replace(in.elb) },
		"now has deletion":        func(a *sim.Account, _ account) { a.Protect("logs") },
		"holds it is now unknown": func(a *sim.Account, _ account) { a.Deny("ec2:DescribeLaunchTemplates") },
		"cannot be checked":       func(a *sim.Account, _ account) { a.Fail("elb:DescribeLoadBalancers") },
	}
	for words, change := range changes {
		t.Run(words, func(t *testing.T) {
			simulate(t, func(t *testing.T, a *sim.Account, w *world) {
				in := account{vpc: a.VPC(nil), zone: a.Zone("example.com", "", nil)}
				in.subnet, in.group = a.Subnet(in.vpc, nil), a.Group(in.vpc, "web", doomed)
				in.elb = a.Classic("front", doomed, in.subnet, in.group)
				a.LogGroup("logs", doomed)
				plan := w.plan(tagged("stack=old").allow(graph.Data))
				change(a, in)
				var drift *graph.DriftError
				if _, err := w.start(t.Context(), plan); !errors.As(err, &drift) || !strings.Contains(err.Error(), words) || len(a.Writes()) > 0 {
					t.Errorf("err = %v; writes %v", err, writeNames(a))
				}
			})
		})
	}
}

func TestAPlanResumesFromAnyPoint(t *testing.T) {
	for _, incident := range incidents {
		for _, after := range []time.Duration{10 * time.Millisecond, 30 * time.Millisecond, 20 * time.Second, 61 * time.Second} {
			simulate(t, func(t *testing.T, a *sim.Account, w *world) {
				s := incident.build(a)
				before, plan := a.Alive(), w.plan(incident.order)
				ctx, kill := context.WithCancel(t.Context())
				first := must(w.start(ctx, plan))(t)
				time.Sleep(after)
				kill()
				first.Wait()
				if r := w.run(plan); !r.Complete() {
					t.Errorf("%s, killed after %s: failed %v, skipped %v", incident.name, after, r.Failed, r.Skipped)
				}
				wantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
			})
		}
	}
}

func TestAStopStartsNoNewStep(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		instance := a.Instance(subnet, nil)
		run := must(w.start(t.Context(), w.plan(ids(subnet).subtree())))(t)
		time.Sleep(10 * time.Second)
		run.Stop()
		if r := run.Wait(); a.Alive()[instance] || !a.Alive()[subnet] || len(r.Skipped) != 1 || r.Broken() || r.Stopped == "" {
			t.Errorf("receipt %+v", r)
		}
	})
}

func TestExpiredCredentialsStopARun(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		run := must(w.start(t.Context(), w.plan(ids(subnet).subtree())))(t)
		time.Sleep(10 * time.Second)
		a.ExpireCredentials()
		if r := run.Wait(); !r.Broken() || !strings.Contains(r.Stopped, "expired") || len(r.InFlight) == 0 || len(r.Deleted) > 0 || len(a.Writes()) != 1 {
			t.Errorf("receipt %+v", r)
		}
	})
}

func TestAKeepTagAddedDuringARunIsHonoured(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		a.Later(30*time.Second, func() { a.Tag(subnet, kept) })
		if r := w.run(w.plan(ids(subnet).subtree())); !a.Alive()[subnet] || len(r.Failed) != 1 {
			t.Errorf("failed %v", r.Failed)
		}
	})
}

func TestNothingIsWrittenWithoutAJournal(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		w.journal.fail = errors.New("disk full")
		if r := w.run(w.plan(ids(a.KeyPair("a", nil), a.KeyPair("b", nil)))); len(a.Writes()) > 0 || !r.Broken() || !strings.Contains(r.Stopped, "disk full") {
			t.Errorf("writes %v, receipt %+v", writeNames(a), r)
		}
	})
}

func TestAnUnpredictedRefusalLeadsToANewLook(t *testing.T) {
	simulateRefusals(t, func(t *testing.T, a *sim.Account, w *world) {
		w.retry = true
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		a.Later(30*time.Second, func() { a.Interface(subnet, sim.Tags{"Name": "latecomer"}) })
		r := w.run(w.plan(ids(subnet).subtree()))
		if len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "DependencyViolation") || !strings.Contains(r.Failed[0].Reason, "latecomer") || len(a.Refusals()) != 1 {
			t.Errorf("failed %v after %d refusals", r.Failed, len(a.Refusals()))
		}
	})
}

func TestRetriesOfAnUnexplainedRefusalAreBounded(t *testing.T) {
	simulateRefusals(t, func(t *testing.T, a *sim.Account, w *world) {
		w.retry = true
		sim.Handle(a, func(*ec2.DeleteSubnetInput) (*ec2.DeleteSubnetOutput, error) {
			return nil, sim.Refuse("DependencyViolation", "it has dependencies")
		})
		r := w.run(w.plan(ids(a.Subnet(a.VPC(nil), nil))))
		if tries := len(a.Writes()); len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "it has dependencies") || tries < 3 || tries > 20 {
			t.Errorf("failed %v after %d tries", r.Failed, tries)
		}
	})
}

func TestAServiceThatTheRegionLacksIsNoGap(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		sim.Handle(a, func(*ec2.DescribeKeyPairsInput) (*ec2.DescribeKeyPairsOutput, error) {
			return nil, sim.Refuse("InvalidAction", "not valid for this service")
		})
		if gaps := w.scan().Inventory.Gaps; len(gaps) > 0 {
			t.Errorf("gaps: %v", gaps)
		}
	})
}

func TestLateDetailsAreReadBeforeAReview(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		for i := range 120 {
			a.Instance(subnet, nil)
			a.LogGroup("logs-"+strings.Repeat("x", i+1), doomed)
		}
		protected := a.Protect(a.Instance(subnet, nil))
		g := w.scan()
		perResource := func(c sim.Call) bool {
			return c.Name == "ec2:DescribeInstanceAttribute" || c.Name == "cloudwatchlogs:ListTagsForResource"
		}
		if slices.ContainsFunc(a.Calls(), perResource) || w.find(g, "logs-x").Tags["stack"] != "old" {
			t.Error("a scan of many made a call for each, or lost their tags")
		}
		_, plan := w.planIn(g, ids(protected))
		w.wantHeld(plan, graph.Unprotect, "disableApiTermination")
	})
}
