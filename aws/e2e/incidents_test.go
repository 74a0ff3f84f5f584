package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/query"
)

// incidents are the three that unsnarl was made for, each with the order that ends it.
var incidents = []struct {
	name  string
	build func(*sim.Account) sim.Scenario
	order Order
}{
	{"listener in use", func(a *sim.Account) sim.Scenario { return sim.ListenerInUse(a, "lab") }, Tagged("stack=lab").Allowing(graph.Data)},
	{"lost cluster", sim.LostCluster, OwnedBy("ocp4").Allowing(graph.Likely, graph.Data)},
	{"Kubernetes ELB", sim.KubernetesELB, OwnedBy("old")},
}

func TestEachIncidentEndsInOneRun(t *testing.T) {
	t.Parallel()
	conditions := map[string]func(*sim.Account){
		"calm":      func(*sim.Account) {},
		"throttled": func(a *sim.Account) { a.ThrottleEvery(7) },
	}
	for _, incident := range incidents {
		for name, condition := range conditions {
			t.Run(incident.name+", "+name, func(t *testing.T) {
				Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
					s := incident.build(a)
					condition(a)
					before := a.Alive()
					receipt := w.Remove(incident.order)
					WantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
					if len(receipt.Deleted) != len(s.Doomed) {
						t.Errorf("the receipt has %d resources, want %d", len(receipt.Deleted), len(s.Doomed))
					}
				})
			})
		}
	}
}

func TestAStackIsDeletedWithoutADrain(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.ListenerInUse(a, "lab")
		w.Remove(Tagged("stack=lab").Allowing(graph.Data))
		for _, call := range a.Writes() {
			if call.Name == "elbv2:DeregisterTargets" || call.Name == "elbv2:DeleteListener" {
				t.Errorf("%s was called for a part that goes with its whole", call.Name)
			}
		}
	})
}

func TestAListenerIsFreedFromItsRegistration(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		s := sim.ListenerInUse(a, "lab")
		listener := w.Find(w.Scan(), s.Names["listener_80"])
		w.WantBlocked(listener, "lab-alb is a registered target of target group lab-nlb-to-alb-80, behind network load balancer lab-nlb")
		if why := Explanation(listener); strings.Contains(why, "443") {
			t.Errorf("the other port's group is blamed too:\n%s", why)
		}
		before, rule := a.Alive(), w.Find(w.Scan(), "1 of HTTP:80 on lab-alb")
		w.Remove(IDs(listener.ID))
		WantRemoved(t, a, before, listener.ID, rule.ID, s.Names["group_80"]+","+s.Names["alb"]+",80")
	})
}

func TestANarrowLookGivesTheSameAnswer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{PageSize: 100})
		w := NewWorld(t, a.Config())
		whole := w.Scan()
		for _, n := range whole.Nodes {
			inv, narrow, err := w.Session.ScanAround(t.Context(), aws.Around{Refs: []string{n.ID}})
			if err != nil || !narrow {
				continue
			}
			g := graph.Build(inv, graph.Settings{})
			part := g.Inspected(t.Context(), w.Session, g.Find(n.ID), graph.ForReview).Node(n.Key)
			if part == nil || part.State != n.State || Explanation(part) != Explanation(n) || len(part.Users()) != len(n.Users()) {
				t.Errorf("%s is seen differently by a narrow look", n.Title())
			} else if !part.NeedsWholeAccount() && (len(n.Claims) > 0 || part.Orphan != n.Orphan) {
				t.Errorf("a narrow look would miss the owner of %s, or why it is an orphan", n.Title())
			}
		}
	})
}

func TestALostClusterIsFoundByEachOfItsNames(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		s := sim.LostCluster(a)
		g := w.Scan()
		for _, n := range g.Orphans() {
			if !s.Doomed[n.ID] {
				t.Errorf("%s is called an orphan: %s", n.Title(), n.Orphan)
			}
		}
		for _, name := range []string{s.Names["vpc"], "ocp4-bootstrap-profile"} {
			if w.Find(g, name).Orphan == "" {
				t.Errorf("%s is not called an orphan", name)
			}
		}
		wantSuspect(t, w.Find(g, "ocp4-master-role"), "is dead, but it is too young")
		id := w.Find(g, s.Names["vpc"]).Tags["openshiftClusterID"]
		byID := Must(query.Select(g, query.Selection{Owner: id}))(t).All()
		if !slices.Contains(byID, w.Find(g, "ocp4-bootstrap-role")) || slices.Contains(byID, w.Find(g, "ocp4-master-role")) {
			t.Error("an ID must select its own attempt, and no other")
		}
		metadata := &clue.Metadata{Name: "ocp4", ID: id,
			Identifiers: []map[string]string{{"openshiftClusterID": id}, {"kubernetes.io/cluster/ocp4": "owned"}}}
		before := a.Alive()
		w.Remove(Order{Selection: query.Selection{Metadata: metadata}}.Allowing(graph.Likely, graph.Data))
		WantRemoved(t, a, before, slices.Collect(maps.Keys(s.Doomed))...)
	})
}

func TestALiveControllerBringsItsLoadBalancerBack(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		live := sim.KubernetesELB(a).Names["live_elb"]
		w.WantHeld(w.Plan(IDs(live)), graph.Breakage, "kubectl delete service ingress-nginx -n ingress-nginx")
		cycles := Must(w.Session.History(t.Context(), graph.Item{Key: w.Find(w.Scan(), live).Key}))(t).Cycles()
		if len(cycles) != 1 || !strings.Contains(cycles[0], "role masters.prod") {
			t.Errorf("cycles = %q, want one by the masters' role", cycles)
		}
		receipt := w.Run(w.Plan(IDs(live).Allowing(graph.Breakage)))
		if len(receipt.CameBack) != 1 || receipt.Complete() || receipt.Broken() {
			t.Errorf("came back: %v; failed: %v", receipt.CameBack, receipt.Failed)
		}
	})
}

func TestCreatorsAreStoppedFirst(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		s := sim.KubernetesELB(a)
		for _, step := range w.Plan(IDs(s.Names["live_elb"], s.Names["node"])).Steps {
			if step.ID == s.Names["live_elb"] && !slices.ContainsFunc(step.After, func(k graph.Key) bool { return k.ID == s.Names["node"] }) {
				t.Error("the load balancer does not wait for the node that would bring it back")
			}
		}
	})
}

func TestOtherRegionsAndPartitions(t *testing.T) {
	t.Parallel()
	for partition, region := range map[string]string{"aws": "eu-west-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"} {
		t.Run(partition, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := sim.New(sim.Options{Partition: partition, Region: region})
				sim.LostCluster(a)
				w := NewWorld(t, a.Config(), func(o *aws.Options) { o.Regions = []string{aws.AllRegions} })
				g := w.Scan()
				for _, n := range g.Nodes {
					if n.ARN != "" && !strings.HasPrefix(n.ARN, "arn:"+partition+":") {
						t.Errorf("%s has the ARN %s", n.Title(), n.ARN)
					}
				}
				zoneListings := slices.DeleteFunc(a.Calls(), func(c sim.Call) bool { return c.Name != "route53:ListHostedZones" })
				if len(g.Inventory.Accounts[0].Regions) < 2 || len(zoneListings) != 1 {
					t.Errorf("scanned %v, and listed zones %d times", g.Inventory.Accounts[0].Regions, len(zoneListings))
				}
				w.Remove(OwnedBy("ocp4").Allowing(graph.Likely, graph.Data))
			})
		})
	}
}
