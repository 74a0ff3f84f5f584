package aws_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// incidents are the three that unsnarl was made for, each with the order that ends it.
var incidents = []struct {
	name  string
	build func(*sim.Account) sim.Scenario
	order order
}{
	{"listener in use", func(a *sim.Account) sim.Scenario { return sim.ListenerInUse(a, "lab") }, tagged("stack=lab").allow(graph.Data)},
	{"lost cluster", sim.LostCluster, ownedBy("ocp4").allow(graph.Likely, graph.Data)},
	{"Kubernetes ELB", sim.KubernetesELB, ownedBy("old")},
}

// wantRemoved checks that exactly some ids have gone from the account since before.
func wantRemoved(t *testing.T, a *sim.Account, before map[string]bool, doomed ...string) {
	t.Helper()
	after := a.Alive()
	for id := range before {
		if gone := !after[id]; gone != slices.Contains(doomed, id) {
			t.Errorf("%s %s: gone is %t", a.Kind(id), id, gone)
		}
	}
}

func TestEachIncidentEndsInOneRun(t *testing.T) {
	conditions := map[string]func(*sim.Account){
		"calm":      func(*sim.Account) {},
		"throttled": func(a *sim.Account) { a.ThrottleEvery(7) },
	}
	for _, incident := range incidents {
		for name, condition := range conditions {
			t.Run(incident.name+", "+name, func(t *testing.T) {
				simulate(t, func(t *testing.T, a *sim.Account, w *world) {
					s := incident.build(a)
					condition(a)
					before := a.Alive()
					receipt := w.remove(incident.order)
					wantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
					if len(receipt.Deleted) != len(s.Doomed) {
						t.Errorf("the receipt has %d resources, want %d", len(receipt.Deleted), len(s.Doomed))
					}
				})
			})
		}
	}
}

func TestAStackIsDeletedWithoutADrain(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		sim.ListenerInUse(a, "lab")
		w.remove(tagged("stack=lab").allow(graph.Data))
		for _, call := range a.Writes() {
			if call.Name == "elbv2:DeregisterTargets" || call.Name == "elbv2:DeleteListener" {
				t.Errorf("%s was called for a part that goes with its whole", call.Name)
			}
		}
	})
}

func TestAListenerIsFreedFromItsRegistration(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		s := sim.ListenerInUse(a, "lab")
		listener := w.find(w.scan(), s.Names["listener_80"])
		w.wantBlocked(listener, "lab-alb is a registered target of target group lab-nlb-to-alb-80, behind network load balancer lab-nlb")
		if why := explanation(listener); strings.Contains(why, "443") {
			t.Errorf("the other port's group is blamed too:\n%s", why)
		}
		before, rule := a.Alive(), w.find(w.scan(), "1 of HTTP:80 on lab-alb")
		w.remove(ids(listener.ID))
		wantRemoved(t, a, before, listener.ID, rule.ID, s.Names["group_80"]+","+s.Names["alb"]+",80")
	})
}

func TestANarrowLookGivesTheSameAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{PageSize: 100})
		w := newWorld(t, a.Config())
		whole := w.scan()
		for _, n := range whole.Nodes {
			inv, narrow, err := w.session.ScanAround(t.Context(), []string{n.ID}, nil)
			if err != nil || !narrow {
				continue
			}
			g := graph.Build(inv, graph.Settings{})
			part := g.Inspected(t.Context(), w.session, g.Find(n.ID)).Node(n.Key)
			if part == nil || part.State != n.State || explanation(part) != explanation(n) || len(part.Users()) != len(n.Users()) {
				t.Errorf("%s is seen differently by a narrow look", n.Title())
			} else if !part.NeedsWholeAccount() && (len(n.Claims) > 0 || n.Orphan != "") {
				t.Errorf("a narrow look would miss the owner of %s", n.Title())
			}
		}
	})
}

func TestALostClusterIsFoundByEachOfItsNames(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		s := sim.LostCluster(a)
		g := w.scan()
		for _, n := range g.Orphans() {
			if !s.Doomed[n.ID] {
				t.Errorf("%s is called an orphan: %s", n.Title(), n.Orphan)
			}
		}
		for _, name := range []string{s.Names["vpc"], "ocp4-bootstrap-profile", "ocp4-master-role"} {
			if w.find(g, name).Orphan == "" {
				t.Errorf("%s is not called an orphan", name)
			}
		}
		id := w.find(g, s.Names["vpc"]).Tags["openshiftClusterID"]
		byID := must(g.Select(graph.Selection{Owner: id}))(t).All()
		if !slices.Contains(byID, w.find(g, "ocp4-bootstrap-role")) || slices.Contains(byID, w.find(g, "ocp4-master-role")) {
			t.Error("an ID must select its own attempt, and no other")
		}
		metadata := &clue.Metadata{Name: "ocp4", ID: id, Identifiers: []map[string]string{{"openshiftClusterID": id}, {"kubernetes.io/cluster/ocp4": "owned"}}}
		before := a.Alive()
		w.remove(order{Selection: graph.Selection{Metadata: metadata}}.allow(graph.Likely, graph.Data))
		wantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
	})
}

func TestALiveControllerBringsItsLoadBalancerBack(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		live := sim.KubernetesELB(a).Names["live_elb"]
		w.wantHeld(w.plan(ids(live)), graph.Breakage, "kubectl delete service ingress-nginx -n ingress-nginx")
		cycles := must(w.session.History(t.Context(), graph.Item{Key: w.find(w.scan(), live).Key}))(t).Cycles()
		if len(cycles) != 1 || !strings.Contains(cycles[0], "role masters.prod") {
			t.Errorf("cycles = %q, want one by the masters' role", cycles)
		}
		receipt := w.run(w.plan(ids(live).allow(graph.Breakage)))
		if len(receipt.CameBack) != 1 || receipt.Complete() || receipt.Broken() {
			t.Errorf("came back: %v; failed: %v", receipt.CameBack, receipt.Failed)
		}
	})
}

func TestCreatorsAreStoppedFirst(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		s := sim.KubernetesELB(a)
		for _, step := range w.plan(ids(s.Names["live_elb"], s.Names["node"])).Steps {
			if step.ID == s.Names["live_elb"] && !slices.ContainsFunc(step.After, func(k graph.Key) bool { return k.ID == s.Names["node"] }) {
				t.Error("the load balancer does not wait for the node that would bring it back")
			}
		}
	})
}

func TestOtherRegionsAndPartitions(t *testing.T) {
	for partition, region := range map[string]string{"aws": "eu-west-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"} {
		t.Run(partition, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := sim.New(sim.Options{Partition: partition, Region: region})
				sim.LostCluster(a)
				w := newWorld(t, a.Config(), func(o *aws.Options) { o.Regions = []string{aws.AllRegions} })
				g := w.scan()
				for _, n := range g.Nodes {
					if n.ARN != "" && !strings.HasPrefix(n.ARN, "arn:"+partition+":") {
						t.Errorf("%s has the ARN %s", n.Title(), n.ARN)
					}
				}
				zoneListings := slices.DeleteFunc(a.Calls(), func(c sim.Call) bool { return c.Name != "route53:ListHostedZones" })
				if len(g.Inventory.Accounts[0].Regions) < 2 || len(zoneListings) != 1 {
					t.Errorf("scanned %v, and listed zones %d times", g.Inventory.Accounts[0].Regions, len(zoneListings))
				}
				w.remove(ownedBy("ocp4").allow(graph.Likely, graph.Data))
			})
		})
	}
}

// BenchmarkTeardown reports each incident's time on the simulator's clock, with
// 80 ms of latency and AWS's rate limits, as a multiple of AWS's own delays.
func BenchmarkTeardown(b *testing.B) {
	for _, incident := range incidents {
		b.Run(incident.name, func(b *testing.B) {
			var ratio float64
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) {
					a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 100, RateLimit: true})
					s := incident.build(a)
					newWorld(t, a.Config()).remove(incident.order)
					ratio = time.Since(a.Writes()[0].Time).Seconds() / s.Floor.Seconds()
				})
			}
			b.ReportMetric(ratio, "x-floor")
		})
	}
}

// BenchmarkScan reports, on the simulator's clock, how many round trips deep a scan of the demo is, and what why saves.
func BenchmarkScan(b *testing.B) {
	const latency = time.Second
	var depth, calls, narrow float64
	for b.Loop() {
		onFakeClock(b, func(t *testing.T) {
			a := sim.DemoWith(sim.Options{Latency: latency, PageSize: 1000})
			w, began := newWorld(t, a.Config()), time.Now()
			listener := w.find(w.scan(), "HTTP:80 on lab-alb")
			depth, calls = float64(time.Since(began)/latency), float64(len(a.Calls()))
			if _, _, err := w.session.ScanAround(t.Context(), []string{listener.ID}, nil); err != nil {
				t.Fatal(err)
			}
			narrow = float64(len(a.Calls())) - calls
		})
	}
	b.ReportMetric(depth, "round-trips")
	b.ReportMetric(calls, "calls/scan")
	b.ReportMetric(narrow, "calls/why")
}

// onFakeClock lends a benchmark the fake clock, which only a test can have.
func onFakeClock(b *testing.B, f func(*testing.T)) {
	tests := []testing.InternalTest{{Name: "Clock", F: func(t *testing.T) { synctest.Test(t, f) }}}
	if !testing.RunTests(func(_, _ string) (bool, error) { return true, nil }, tests) {
		b.FailNow()
	}
}
