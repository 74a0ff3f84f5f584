package e2e

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

func TestAChangeSinceTheReviewDeletesNothing(t *testing.T) {
	t.Parallel()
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
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				in := account{vpc: a.VPC(nil), zone: a.Zone("example.com", "", nil)}
				in.subnet, in.group = a.Subnet(in.vpc, nil), a.Group(in.vpc, "web", doomed)
				in.elb = a.Classic("front", doomed, in.subnet, in.group)
				a.LogGroup("logs", doomed)
				plan := w.Plan(Tagged("stack=old").Allowing(graph.Data))
				change(a, in)
				var drift *run.DriftError
				if _, err := w.Start(t.Context(), plan); !errors.As(err, &drift) || !strings.Contains(err.Error(), words) || len(a.Writes()) > 0 {
					t.Errorf("err = %v; writes %v", err, writeNames(a))
				}
			})
		})
	}
}

func TestAPlanResumesFromAnyPoint(t *testing.T) {
	t.Parallel()
	for _, incident := range incidents {
		for _, after := range []time.Duration{10 * time.Millisecond, 30 * time.Millisecond, 20 * time.Second, 61 * time.Second} {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				s := incident.build(a)
				before, plan := a.Alive(), w.Plan(incident.order)
				ctx, kill := context.WithCancel(t.Context())
				first := Must(w.Start(ctx, plan))(t)
				time.Sleep(after)
				kill()
				first.Wait()
				if r := w.Run(plan); !r.Complete() {
					t.Errorf("%s, killed after %s: failed %v, skipped %v", incident.name, after, r.Failed, r.Skipped)
				}
				WantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
			})
		}
	}
}

func TestAStopStartsNoNewStep(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		instance := a.Instance(subnet, nil)
		run := Must(w.Start(t.Context(), w.Plan(IDs(subnet).WithSubtree())))(t)
		time.Sleep(10 * time.Second)
		run.Stop()
		if r := run.Wait(); a.Alive()[instance] || !a.Alive()[subnet] || len(r.Skipped) != 1 || r.Broken() || r.Stopped == "" {
			t.Errorf("receipt %+v", r)
		}
	})
}

func TestAStopDuringTheFirstLookWritesNothing(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		plan := w.Plan(IDs(a.Subnet(a.VPC(nil), nil)))
		stopped, stop := context.WithCancel(t.Context())
		ctx := t.Context()
		w.Stop = stopped.Done()
		a.OnCall(func(sim.Call) { stop() })
		if _, err := w.Start(ctx, plan); !errors.Is(err, graph.ErrStopped) || len(a.Writes()) > 0 {
			t.Errorf("error %v, writes %v", err, a.Writes())
		}
	})
}

func TestAStopDuringTheFirstCallLetsItEnd(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		plan := w.Plan(IDs(subnet).WithSubtree())
		stopped, stop := context.WithCancel(t.Context())
		ctx := t.Context()
		w.Stop = stopped.Done()
		a.OnCall(func(c sim.Call) {
			if c.Write {
				stop()
			}
		})
		if r := Must(w.Start(ctx, plan))(t).Wait(); len(r.Deleted) == 0 || len(r.InFlight) > 0 || !a.Alive()[subnet] || r.Stopped == "" {
			t.Errorf("receipt %+v", r)
		}
	})
}

func TestExpiredCredentialsStopARun(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		run := Must(w.Start(t.Context(), w.Plan(IDs(subnet).WithSubtree())))(t)
		time.Sleep(10 * time.Second)
		a.ExpireCredentials()
		if r := run.Wait(); !r.Broken() || !strings.Contains(r.Stopped, "expired") || len(r.InFlight) == 0 || len(r.Deleted) > 0 ||
			len(a.Writes()) != 1 {
			t.Errorf("receipt %+v", r)
		}
	})
}

func TestAKeepTagAddedDuringARunIsHonoured(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		a.Later(30*time.Second, func() { a.Tag(subnet, kept) })
		if r := w.Run(w.Plan(IDs(subnet).WithSubtree())); !a.Alive()[subnet] || len(r.Failed) != 1 {
			t.Errorf("failed %v", r.Failed)
		}
	})
}

func TestNothingIsWrittenWithoutAJournal(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Journal.Fail = errors.New("disk full")
		if r := w.Run(w.Plan(IDs(a.KeyPair("a", nil), a.KeyPair("b", nil)))); len(a.Writes()) > 0 || !r.Broken() ||
			!strings.Contains(r.Stopped, "disk full") {
			t.Errorf("writes %v, receipt %+v", writeNames(a), r)
		}
	})
}

func TestAnUnpredictedRefusalLeadsToANewLook(t *testing.T) {
	t.Parallel()
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Retry = true
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, nil)
		a.Later(30*time.Second, func() { a.Interface(subnet, sim.Tags{"Name": "latecomer"}) })
		r := w.Run(w.Plan(IDs(subnet).WithSubtree()))
		if len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "DependencyViolation") ||
			!strings.Contains(r.Failed[0].Reason, "latecomer") || len(a.Refusals()) != 1 {
			t.Errorf("failed %v after %d refusals", r.Failed, len(a.Refusals()))
		}
	})
}

func TestRetriesOfAnUnexplainedRefusalAreBounded(t *testing.T) {
	t.Parallel()
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Retry = true
		sim.Handle(a, func(*ec2.DeleteSubnetInput) (*ec2.DeleteSubnetOutput, error) {
			return nil, sim.Refuse("DependencyViolation", "it has dependencies")
		})
		r := w.Run(w.Plan(IDs(a.Subnet(a.VPC(nil), nil))))
		if tries := len(a.Writes()); len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "it has dependencies") || tries < 3 ||
			tries > 20 {
			t.Errorf("failed %v after %d tries", r.Failed, tries)
		}
	})
}

func TestAServiceThatTheRegionLacksIsNoGap(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.Handle(a, func(*ec2.DescribeKeyPairsInput) (*ec2.DescribeKeyPairsOutput, error) {
			return nil, sim.Refuse("InvalidAction", "not valid for this service")
		})
		if gaps := w.Scan().Inventory.Gaps; len(gaps) > 0 {
			t.Errorf("gaps: %v", gaps)
		}
	})
}

func TestLateDetailsAreReadBeforeAReview(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		for i := range 120 {
			a.Instance(subnet, nil)
			a.LogGroup("logs-"+strings.Repeat("x", i+1), doomed)
		}
		protected := a.Protect(a.Instance(subnet, nil))
		g := w.Scan()
		perResource := func(c sim.Call) bool {
			return c.Name == "ec2:DescribeInstanceAttribute" || c.Name == "cloudwatchlogs:ListTagsForResource"
		}
		if slices.ContainsFunc(a.Calls(), perResource) || w.Find(g, "logs-x").Tags["stack"] != "old" {
			t.Error("a scan of many made a call for each, or lost their tags")
		}
		_, plan := w.PlanIn(g, IDs(protected))
		w.WantHeld(plan, graph.Unprotect, "disableApiTermination")
	})
}

func TestABatchThatFailsLeavesOnlyTheOneThatIsRefused(t *testing.T) {
	t.Parallel()
	for _, oneProtected := range []bool{false, true} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
			subnet := a.Subnet(a.VPC(nil), nil)
			var instances []string
			for range 12 {
				instances = append(instances, a.Instance(subnet, doomed))
			}
			run := Must(w.Start(t.Context(), w.Plan(Tagged("stack=old"))))(t)
			if oneProtected {
				a.Protect(instances[0])
			}
			receipt := run.Wait()
			WantAlive(t, a, oneProtected, instances[0])
			WantAlive(t, a, false, instances[1:]...)
			if len(receipt.Failed) > 0 != oneProtected || !oneProtected && len(a.Writes()) != 1 {
				t.Errorf("failed %v, after the writes %v", receipt.Failed, CallNames(a.Writes()))
			}
		})
	}
}

func TestAVolumeIsHeldByAnInstanceThatIsNotFound(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		volume := a.Volume(a.Instance(a.Subnet(a.VPC(nil), nil), nil), 8, nil)
		sim.Handle(a, func(*ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error) { return nil, nil })
		w.WantBlocked(w.Find(w.Scan(), volume), "which was not found")
	})
}
