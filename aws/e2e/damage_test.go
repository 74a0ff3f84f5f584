package e2e

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

// These are ways in which real cleanups have done damage.

var kept = sim.Tags{graph.KeepTag: ""}

func ownedTag(cluster string) sim.Tags { return sim.Tags{"kubernetes.io/cluster/" + cluster: "owned"} }

func TestSharedWinsOverAnyOtherTag(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(sim.Tags{"kubernetes.io/cluster/old": "shared", "KubernetesCluster": "old"})
		group := a.Group(vpc, "nodes", ownedTag("old"))
		if n := w.Find(w.Scan(), vpc); n.Orphan != "" || len(n.Claims) > 0 {
			t.Errorf("the shared VPC has claims %v, orphan %q", n.Claims, n.Orphan)
		}
		before := a.Alive()
		w.Remove(OwnedBy("old").Allowing(graph.Consents...))
		WantRemoved(t, a, before, group)
	})
}

func TestEmptySelectsNothing(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.ListenerInUse(a, "lab")
		g := w.Scan()
		calls := len(a.Calls())
		if found := Must(query.Select(g, query.Selection{}))(t).All(); len(found)+len(g.Find("")) > 0 {
			t.Error("an empty selection found something")
		}
		if len(Must(w.Session.Poll(t.Context(), nil, true))(t))+len(Must(w.Session.Look(t.Context(), nil, graph.ForReview))(t).Resources) > 0 ||
			len(a.Calls()) > calls {
			t.Error("asking about nothing made a call")
		}
		for _, n := range slices.DeleteFunc(slices.Clone(g.Nodes), func(n *graph.Node) bool { return n.Kind == graph.Unsupported }) {
			if found := Must(w.Session.Poll(t.Context(), []*graph.Resource{n.Resource}, false))(t); len(found) != 1 {
				t.Errorf("a poll for %s found %d", n.Title(), len(found))
			}
		}
	})
}

func TestAClustersNameIsMatchedWhole(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.Role("web-role", ownedTag("web"))
		a.Role("web-2-role", ownedTag("web-2"))
		a.Profile("web-profile", "", nil)
		a.Profile("web-2-profile", "", nil)
		a.Profile("website-profile", "", nil)
		before := a.Alive()
		if plan := w.Plan(OwnedBy("web")); len(plan.Steps) != 1 || len(plan.Suggested) != 1 {
			t.Errorf("without likely: steps %v, suggested %v", plan.Steps, plan.Suggested)
		}
		w.Remove(OwnedBy("web").Allowing(graph.Likely))
		WantRemoved(t, a, before, "web-role", "web-profile")
	})
}

func TestANameWithALiveAndADeadAttemptIsAmbiguous(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		attempt := func(id string) sim.Tags {
			return sim.Tags{"kubernetes.io/cluster/ocp": "owned", "openshiftClusterID": id}
		}
		a.Instance(a.Subnet(a.VPC(attempt("second")), nil), attempt("second"))
		dead := a.MadeBy(func() { a.VPC(attempt("first")) })
		if _, err := query.Select(w.Scan(), query.Selection{Owner: "ocp"}); !errors.As(err, &graph.InputError{}) ||
			!strings.Contains(err.Error(), "--owner first") {
			t.Errorf("err = %v, want the attempts listed", err)
		}
		before := a.Alive()
		w.Remove(OwnedBy("first").Allowing(graph.Likely))
		WantRemoved(t, a, before, slices.Collect(maps.Keys(dead))...)
	})
}

func TestARecordBelongsToItsTargetsOwner(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.Instance(subnet, ownedTag("new"))
		record := a.Alias(a.Zone("example.com", "", nil), "old-api.old.example.com", a.NLB("api", ownedTag("new"), subnet))
		key, before := a.KeyPair("key", ownedTag("old")), a.Alive()
		if orphan := w.Find(w.Scan(), record).Orphan; orphan != "" {
			t.Errorf("the record is called an orphan: %s", orphan)
		}
		w.Remove(OwnedBy("old").Allowing(graph.Consents...))
		WantRemoved(t, a, before, key)
	})
}

func TestARoleInUseIsHeldBack(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.TaskDefinition("app", nil, a.Role("runner", nil))
		w.WantHeld(w.Plan(IDs("runner")), graph.Breakage, "used by task definition app:1")
		w.WantHeld(w.Plan(IDs("runner")), graph.Breakage, "last use")
		w.Remove(IDs("runner").Allowing(graph.Breakage))
	})
}

func TestChoosingAThingNeverChoosesWhatItUses(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "common", nil)
		made := a.MadeBy(func() { a.Classic("front", nil, subnet, group) })
		w.Remove(IDs("front").WithSubtree().Allowing(graph.Consents...))
		if alive := a.Alive(); !alive[group] || !alive[subnet] || alive["front"] || len(made) < 2 {
			t.Errorf("alive: %v", alive)
		}
	})
}

func TestAKeptInstanceKeepsWhatItNeeds(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		group, peer := a.Group(vpc, "db", nil), a.Group(vpc, "peer", nil)
		a.Allow(group, peer)
		instance := a.Instance(a.Subnet(vpc, nil), kept, group)
		for _, id := range append(a.Parts(instance), instance, group, peer, vpc) {
			if plan := w.Plan(IDs(id).WithSubtree().Allowing(graph.Consents...)); len(plan.Steps) > 0 || len(plan.Held) == 0 {
				t.Errorf("choosing %s gives the steps %v", a.Kind(id), plan.Steps)
			}
		}
	})
}

func TestKeepRulesAndTheOtherKeepTag(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Settings.Keep = []graph.KeepRule{{Tag: "env=prod*"}, {Name: "*-backup"}, {ID: "arn:*:log-group:/audit/*"}}
		for _, id := range []string{a.KeyPair("a", sim.Tags{"env": "production"}), a.KeyPair("db-backup", nil), a.LogGroup("/audit/a/b", nil),
			a.KeyPair("b", sim.Tags{"cloud-nuke-excluded": "true"})} {
			w.WantHeld(w.Plan(IDs(id).Allowing(graph.Consents...)), "", id)
		}
		w.Remove(IDs(a.KeyPair("backup-1", sim.Tags{"env": "preprod", "cloud-nuke-excluded": "false"})))
	})
}

func TestWhatOnlyALaunchTemplateNamesIsNoOrphan(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		named, unused := a.Group(vpc, "named", nil), a.Group(vpc, "unused", nil)
		a.TemplateVersion(a.LaunchTemplate("nodes", nil), named)
		if g := w.Scan(); w.Find(g, named).Orphan != "" || w.Find(g, unused).Orphan == "" {
			t.Errorf("named: %q; unused: %q", w.Find(g, named).Orphan, w.Find(g, unused).Orphan)
		}
		a.Deny("ec2:DescribeLaunchTemplateVersions")
		if orphans := w.Scan().Orphans(); len(orphans) > 0 {
			t.Errorf("%s is called an orphan while a gap could hide its user", orphans[0].Title())
		}
	})
}

func TestAClustersVolumesAreData(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		volume, key, before := a.Volume("", 100, ownedTag("old")), a.KeyPair("key", ownedTag("old")), a.Alive()
		w.WantHeld(w.Plan(OwnedBy("old")), graph.Data, "100 GiB")
		if r := w.Run(w.Plan(OwnedBy("old").Allowing(graph.Partial))); r.Complete() || r.Kept[0].ID != volume {
			t.Errorf("kept %v", r.Kept)
		}
		WantRemoved(t, a, before, key)
	})
}

func TestTheCallersOwnRoleIsLocked(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.Attach(a.Role("admin", doomed), a.Policy("everything", doomed))
		a.Profile("admin-profile", "admin", doomed)
		if plan := w.Plan(Tagged("stack=old").WithSubtree().Allowing(graph.Consents...)); len(plan.Steps) > 0 || len(plan.Held) < 3 {
			t.Errorf("steps %v, held:\n%s", plan.Steps, Holds(plan))
		}
	})
}

func TestARuleIsRevokedOnlyWhenTheDeleteCanFollow(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		group := a.Group(vpc, "web", doomed)
		a.Allow(a.Group(vpc, "db", nil), group)
		instance := a.Instance(a.Subnet(vpc, nil), nil, group)
		if plan := w.Plan(IDs(group).Allowing(graph.Partial)); len(plan.Steps) > 0 {
			t.Errorf("a blocked group gives the steps %v", plan.Steps)
		}
		a.Deny("ec2:TerminateInstances")
		r := w.Run(w.Plan(IDs(group, instance)))
		if names := writeNames(a); len(names) != 1 || !strings.Contains(r.Failed[0].Reason, "ec2:TerminateInstances is missing") {
			t.Errorf("writes %v, failed %v", names, r.Failed)
		}
	})
}

func TestUnreadTagsAreNotNoTags(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		alb := a.ALB("front", kept, a.Subnet(a.VPC(nil), nil))
		listener := a.Listener(alb, 80, "")
		a.Fail("elbv2:DescribeTags")
		if n := w.Find(w.Scan(), alb); n.State != graph.Unknown || n.Orphan != "" {
			t.Errorf("state %s, orphan %q", n.State, n.Orphan)
		}
		w.WantHeld(w.Plan(IDs(alb).Allowing(graph.Consents...)), "", "tags could not be read")
		w.WantHeld(w.Plan(IDs(listener).Allowing(graph.Consents...)), "", "tags could not be read")
	})
}

func TestADeniedListingLeavesOnlyWhatItTouchesUnknown(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		s := sim.ListenerInUse(a, "lab")
		a.Deny("elbv2:DescribeTargetHealth")
		if state := w.Find(w.Scan(), s.Names["listener_80"]).State; state != graph.Unknown {
			t.Errorf("the listener is %s", state)
		}
		w.WantHeld(w.Plan(IDs(s.Names["listener_80"])), graph.Gaps, "elasticloadbalancing:DescribeTargetHealth is missing")
		w.Remove(IDs(a.KeyPair("spare", nil)))
	})
}

func TestASubtreeStopsAtAnotherOwner(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), ownedTag("old"))
		a.Instance(subnet, ownedTag("prod"))
		w.WantHeld(w.Plan(IDs(subnet).WithSubtree()), graph.Foreign, "cluster prod (live)")
		w.Remove(IDs(subnet).WithSubtree().Allowing(graph.Foreign))
	})
}

func TestProtectionIsLiftedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		stopProof := a.Instance(subnet, doomed)
		a.ProtectFromStop(stopProof)
		for _, id := range []string{stopProof, a.Protect(a.Instance(subnet, doomed)), a.Protect(a.ALB("front", doomed, subnet)),
			a.Protect(a.LogGroup("logs", doomed))} {
			w.WantHeld(w.Plan(IDs(id).Allowing(graph.Data)), graph.Unprotect, "deletion protection")
		}
		w.Remove(Tagged("stack=old").Allowing(graph.Data, graph.Unprotect))
	})
}

func TestOnlyAConfirmedPlanCanWrite(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		key := w.Find(func() *graph.Graph { a.KeyPair("key", nil); return w.Scan() }(), "key")
		if err := w.Session.Apply(t.Context(), graph.Write{Action: graph.Delete, Resource: key.Resource}, func(string) {}); err == nil {
			t.Error("a write outside a run was accepted")
		}
		for _, readOnly := range []func(*aws.Options){
			func(o *aws.Options) { o.ReadOnly = true },
			func(o *aws.Options) { o.ReadOnlyAccounts = []string{"123456789012"} },
		} {
			guarded := NewWorld(t, a.Config(), readOnly)
			if r := guarded.Run(guarded.Plan(IDs("key"))); len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "read-only") {
				t.Errorf("failed %v", r.Failed)
			}
		}
		if len(a.Writes()) > 0 {
			t.Errorf("writes: %v", writeNames(a))
		}
	})
}

func TestASearchNeverTakesWhatIsSharedOrStillAnothers(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		shared := a.Subnet(vpc, sim.Tags{"kubernetes.io/cluster/gone": "shared"})
		w.WantHeld(w.Plan(Tagged("kubernetes.io/cluster/gone")), graph.Foreign, "shared")
		if plan := w.Plan(OwnedBy("gone")); len(plan.Steps) > 0 {
			t.Errorf("an owner that only shares gives the steps %v", plan.Steps)
		}
		w.Remove(IDs(shared))

		a.Instance(a.Subnet(vpc, nil), ownedTag("prod"))
		a.Tag(a.Group(vpc, "both", ownedTag("old")), ownedTag("prod"))
		w.WantHeld(w.Plan(OwnedBy("old")), graph.Foreign, "cluster prod, which is live")
	})
}

func TestARuleStaysIfTheDeleteWouldBeDenied(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		group := a.Group(vpc, "web", nil)
		rule := a.Allow(a.Group(vpc, "db", nil), group)
		a.Deny("ec2:DeleteSecurityGroup")
		if r := w.Run(w.Plan(IDs(group))); !a.Alive()[rule] || len(r.Failed) != 1 ||
			!strings.Contains(r.Failed[0].Reason, "ec2:DeleteSecurityGroup is missing") {
			t.Errorf("failed %v; writes %v", r.Failed, writeNames(a))
		}
	})
}

func TestARuleStaysIfWhatReliesOnItMayBeKept(t *testing.T) {
	t.Parallel()
	for _, denied := range []string{"elbv2:DescribeTags", "elbv2:DescribeLoadBalancers", "ec2:DescribeNetworkInterfaces"} {
		t.Run(denied, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				vpc := a.VPC(nil)
				front := a.Group(vpc, "front", nil)
				rule := a.Allow(front, a.Group(vpc, "callers", nil))
				a.ALB("shop", kept, a.Subnet(vpc, nil), front)
				a.Deny(denied)
				if plan := w.Plan(IDs(rule).Allowing(graph.Breakage)); len(plan.Steps) > 0 {
					t.Errorf("the plan would %s", plan.Steps[0].Sentence())
				}
			})
		})
	}
}
