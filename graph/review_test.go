package graph_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

func TestASubtreeOfOrphansTakesNoStranger(t *testing.T) {
	a := newAccount()
	a.owned("subnet", "subnet")
	a.add("instance", "builds", link(graph.Blocks, "subnet"))
	orphans := query.Selection{Orphans: true}
	wantHeld(t, a.plan(t, orphans, subtree), "builds", graph.ObjectForeign)
	plan := a.plan(t, orphans, subtree, allow(graph.Foreign))
	wantPlanned(t, plan, "builds subnet")
	wantWords(t, plan.Steps[1].Orphan, "cluster old, is dead")
}

func TestWhatHoldsNothingBackIsStillAWarning(t *testing.T) {
	a := newAccount()
	a.add("security-group", "group").Activity = activity(graph.Active)
	a.add("thing", "policy", linkWith(graph.Uses, "group", graph.Link{Weak: true}))
	a.blind("build")
	p := a.plan(t, named("group"))
	wantPlanned(t, p, "group")
	for _, words := range []string{"has had traffic", "thing policy uses security-group group, and stays", "unsnarl policy"} {
		wantWords(t, warnings(p), words)
	}
	if !p.Complete() || plan.Phrase(a.graph(), p) == "" {
		t.Errorf("complete is %t, and the phrase %q", p.Complete(), plan.Phrase(a.graph(), p))
	}
}

func TestWhatRunsDoesNotGoOnOneKey(t *testing.T) {
	a := newAccount()
	server := a.add("instance", "server")
	for _, server.Running = range []bool{false, true} {
		if phrase := plan.Phrase(a.graph(), a.plan(t, named("server"))); (phrase != "") != server.Running {
			t.Errorf("running is %t, and the phrase %q", server.Running, phrase)
		}
	}
}

func TestARetainedMemberGoesOnlyIfNamed(t *testing.T) {
	a := newAccount()
	a.add("stack", "app", linkWith(graph.Uses, "data", graph.Link{InStack: graph.InStack{Retained: true}}))
	a.add("thing", "data").Tags = tagged("aws:cloudformation:stack-name=app")
	wantHeld(t, a.plan(t, query.Selection{Owner: "app"}, allow(graph.Breakage, graph.Foreign)), "data", graph.ObjectRetained)
	wantPlanned(t, a.plan(t, named("app"), subtree), "app")
	wantPlanned(t, a.plan(t, named("app", "data")), "app data")
}

func TestAStackDecidesOnItsMembersSnapshots(t *testing.T) {
	a := newAccount()
	member := &a.add("stack", "app", link(graph.Manages, "db")).Links[0]
	a.add("db-instance", "db").Notes = []string{"its backups are kept"}
	snapshot := func(want bool) func(*plan.Request) { return func(req *plan.Request) { req.Snapshot = &want } }
	wantWords(t, warnings(a.plan(t, named("app"))), "deletes it with no final snapshot")
	wantHeld(t, a.plan(t, named("app"), snapshot(true)), "db", graph.ObjectSnapshot)
	member.Snapshots, member.Terms = true, "its backups go with it"
	wantHeld(t, a.plan(t, named("app"), snapshot(false)), "db", graph.ObjectSnapshot)
	if got := warnings(a.plan(t, named("app"), snapshot(true))); got != "db-instance db: its backups go with it." {
		t.Errorf("the warnings are %q", got)
	}
}

func TestRecordsThatAStackDidNotMakeGoBeforeIt(t *testing.T) {
	a := newAccount()
	a.add("stack", "app", link(graph.Manages, "zone"), link(graph.Manages, "own"))
	a.add("zone", "zone")
	for _, id := range []string{"own", "validation"} {
		a.add("record", id, link(graph.PartOf, "zone"), link(graph.Blocks, "zone"))
	}
	steps := a.plan(t, named("app"), allow(graph.Data)).Steps
	if len(steps) != 2 || steps[0].ID != "validation" || !slices.Contains(steps[1].After, steps[0].Key) {
		t.Errorf("the steps are %+v", steps)
	}
}

// site is a load balancer with a record that points at it and a target group that only it uses.
func site() *account {
	a := newAccount()
	a.add("thing", "balancer", linkWith(graph.Blocks, "targets", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepB}})).Tags = tagged("stack=web")
	a.add("thing", "targets")
	a.add("thing", "alarm", linkWith(graph.Uses, "targets", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA, Loose: true}}), link(graph.PartOf, "targets"))
	a.add("record", "www", linkWith(graph.Uses, "balancer", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
	a.add("record", "alias-of-www", linkWith(graph.Uses, "www", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
	return a
}

func TestSweep(t *testing.T) {
	const all = "alarm alias-of-www balancer targets www"
	if plan := site().plan(t, named("balancer")); plan.Runnable() || len(plan.Offers) != 3 {
		t.Errorf("without a sweep the offers are %+v", plan.Offers)
	}
	for name, c := range map[string]struct {
		change func(*account)
		want   string
	}{
		"all":             {func(*account) {}, all},
		"tagged alike":    {func(a *account) { a.get("targets").Tags = tagged("stack=web", "Name=t") }, all},
		"someone else's":  {func(a *account) { a.get("targets").Tags = tagged("stack=shop") }, "alias-of-www balancer www"},
		"kept":            {func(a *account) { a.settings.Keep = []graph.KeepRule{{ID: "alarm"}} }, "alias-of-www balancer www"},
		"a survivor's":    {func(a *account) { a.add("thing", "service", link(graph.Uses, "targets")) }, "alias-of-www balancer www"},
		"a second target": {func(a *account) { a.pointAlsoAt("alias-of-www", "elsewhere") }, "alarm balancer targets"},
	} {
		t.Run(name, func(t *testing.T) {
			a := site()
			c.change(a)
			wantPlanned(t, a.plan(t, named("balancer"), sweep, allow(graph.Breakage)), c.want)
		})
	}
}

func (a *account) pointAlsoAt(id, target string) {
	r := a.get(id)
	r.Links = append(r.Links, linkWith(graph.Uses, target, graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
}

func TestNothingIsSweptForWhatIsHeldBack(t *testing.T) {
	a := site()
	a.get("balancer").Protection = "on"
	a.add("thing", "other")
	wantPlanned(t, a.plan(t, named("balancer", "other"), sweep, allow(graph.Partial)), "other")
}

func TestHeldByNamesTheUserToAdd(t *testing.T) {
	a := site()
	if got := idsOf(plan.HeldBy(a.graph(), a.plan(t, named("balancer")), a.get("balancer").Key)); got != "www" {
		t.Errorf("it is held by %q", got)
	}
}

func TestWhatHasNoKindHoldsBackWhatItMayUse(t *testing.T) {
	const fleet = "arn:aws:gamelift:us-east-1:123456789012:fleet/f"
	a := newAccount()
	for id, service := range map[string]string{"game": "gamelift.amazonaws.com", "web": "ec2.amazonaws.com"} {
		role := a.add("iam-role", id)
		role.Tags, role.Trusts = tagged("app=x"), []string{service}
	}
	a.add(graph.Unsupported, fleet).Tags = tagged("app=x")
	plan := a.plan(t, query.Selection{Tags: []string{"app=x"}}, allow(graph.Partial))
	wantPlanned(t, plan, "web")
	if len(plan.Unsupported) != 1 || plan.Complete() {
		t.Errorf("unsupported: %v", plan.Unsupported)
	}

	a.remove(fleet)
	a.settings.State = &graph.Terraform{State: clue.State{
		Resources: []clue.Managed{{Address: "a", Kind: "iam-role", ID: "game"}, {Address: "b", Kind: "iam-role", ID: "web"}},
		Unmatched: []clue.Unmatched{{Address: "aws_gamelift_fleet.x", ARN: fleet, Names: []string{"web"}}}}}
	plan = a.plan(t, query.Selection{InState: true}, allow(graph.Partial))
	wantPlanned(t, plan, "game")
	if len(plan.Unsupported) != 1 || plan.Unsupported[0].ID != fleet {
		t.Errorf("unsupported: %v", plan.Unsupported)
	}
}

func TestTheExpectedTimeCountsRatesAndQueues(t *testing.T) {
	a := newAccount()
	a.kind("thing").Rate, a.kind("thing").Burst = 2, 20
	a.kind("volume").Wait = 10 * time.Second
	for i := range 220 {
		a.add("thing", fmt.Sprint(i))
	}
	for i := range 5 {
		a.add("volume", fmt.Sprint("v", i)).Queue = "one"
	}
	for kind, want := range map[string]float64{"thing": 100, "volume": 50} {
		if got := a.plan(t, query.Selection{Kinds: []string{kind}}).Seconds; got != want {
			t.Errorf("%s: expected %v s, want %v", kind, got, want)
		}
	}
}

func TestManyUsersAreCountedByKind(t *testing.T) {
	a := newAccount()
	a.add("iam-role", "role")
	for i := range 1000 {
		a.add([]string{"function", "function", "function", "instance"}[i%4], fmt.Sprint(i), link(graph.Uses, "role"))
	}
	held := a.plan(t, named("role")).Held
	if len(held) != 1 || held[0].Sort != graph.ObjectUsed || held[0].Consent != graph.Breakage {
		t.Fatalf("the holds are %+v", held)
	}
	wantWords(t, held[0].Reason, "750 functions and 250 instances")
}

func TestAUserInAnotherAccountBlocksAndIsNeverTaken(t *testing.T) {
	const subnet = "subnet-0123456789abcdef0"
	a := newAccount()
	a.Accounts = append(a.Accounts, graph.Account{ID: "2", Regions: []string{"r"}})
	a.add("subnet", subnet)
	a.add("instance", "guest", link(graph.Blocks, subnet)).Account = "2"
	wantHeld(t, a.plan(t, named(subnet), subtree, allow(graph.Foreign)), subnet, graph.ObjectBlocked)
}

func TestAFleetsAttachmentsStillGoAfterItsInstances(t *testing.T) {
	g := graph.Build(fleet(300), graph.Settings{})
	plan, _ := plan.Make(g, plan.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents})
	waits, late := 0, map[string]bool{}
	for _, s := range plan.Steps {
		waits += len(s.After)
		late[s.ID] = slices.ContainsFunc(s.After, func(k graph.Key) bool { return k.Kind == "instance" || late[k.ID] })
		if strings.HasPrefix(s.ID, "policy-") && !late[s.ID] {
			t.Errorf("%s is detached while the instances run", s.ID)
		}
	}
	if waits > 20*300 {
		t.Errorf("the plan has %d waits", waits)
	}
}

// shares is a Reader that finds one resource to be shared.
type shares struct {
	graph.Reader
	id string
}

func (s shares) Inspect(_ context.Context, late []*graph.Resource, _ graph.Details) []*graph.Resource {
	var read []*graph.Resource
	for _, r := range late {
		clone := *r
		clone.Late = false
		if r.ID == s.id {
			clone.Breaks = "it is shared with account 2"
		}
		read = append(read, &clone)
	}
	return read
}

func TestAnOrphanWhoseDetailsShowAUserIsLeftOut(t *testing.T) {
	a := newAccount()
	a.loose("thing", "private").Late = true
	a.loose("thing", "shared").Late = true
	g := a.graph()
	orphans, _ := query.Select(g, query.Selection{Orphans: true})
	prepared, _ := plan.Prepare(t.Context(), g, query.Reads{From: shares{id: "shared"}, NoMetrics: true}, plan.Request{}.Of(orphans))
	plan := prepared.Plan
	wantPlanned(t, plan, "private")
	wantWords(t, warnings(plan), "sign of use: thing shared")
}
