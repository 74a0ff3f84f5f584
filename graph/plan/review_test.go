package plan_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

func TestASubtreeOfOrphansTakesNoStranger(t *testing.T) {
	a := NewAccount()
	a.Owned("subnet", "subnet")
	a.Add("instance", "builds", Link(graph.Blocks, "subnet"))
	orphans := query.Selection{Orphans: true}
	WantHeld(t, a.Plan(t, orphans, Subtree), "builds", graph.ObjectForeign)
	plan := a.Plan(t, orphans, Subtree, Allow(graph.Foreign))
	WantPlanned(t, plan, "builds subnet")
	WantWords(t, plan.Steps[1].Orphan, "cluster old, is dead")
}

func TestWhatHoldsNothingBackIsStillAWarning(t *testing.T) {
	a := NewAccount()
	a.Add("security-group", "group").Activity = Activity(graph.Active)
	a.Add("thing", "policy", LinkWith(graph.Uses, "group", graph.Link{Weak: true}))
	a.Deny("build")
	p := a.Plan(t, Named("group"))
	WantPlanned(t, p, "group")
	for _, words := range []string{"has had traffic", "thing policy uses security-group group, and stays", "unsnarl policy"} {
		WantWords(t, Warnings(p), words)
	}
	if !p.Complete() || plan.Phrase(a.Build(), p) == "" {
		t.Errorf("complete is %t, and the phrase %q", p.Complete(), plan.Phrase(a.Build(), p))
	}
}

func TestWhatRunsDoesNotGoOnOneKey(t *testing.T) {
	a := NewAccount()
	server := a.Add("instance", "server")
	for _, server.Running = range []bool{false, true} {
		if phrase := plan.Phrase(a.Build(), a.Plan(t, Named("server"))); (phrase != "") != server.Running {
			t.Errorf("running is %t, and the phrase %q", server.Running, phrase)
		}
	}
}

func TestARetainedMemberGoesOnlyIfNamed(t *testing.T) {
	a := NewAccount()
	a.Add("stack", "app", LinkWith(graph.Uses, "data", graph.Link{InStack: graph.InStack{Retained: true}}))
	a.Add("thing", "data").Tags = Tagged("aws:cloudformation:stack-name=app")
	WantHeld(t, a.Plan(t, query.Selection{Owner: "app"}, Allow(graph.Breakage, graph.Foreign)), "data", graph.ObjectRetained)
	WantPlanned(t, a.Plan(t, Named("app"), Subtree), "app")
	WantPlanned(t, a.Plan(t, Named("app", "data")), "app data")
}

func TestAStackDecidesOnItsMembersSnapshots(t *testing.T) {
	a := NewAccount()
	member := &a.Add("stack", "app", Link(graph.Manages, "db")).Links[0]
	a.Add("db-instance", "db").Notes = []string{"its backups are kept"}
	snapshot := func(want bool) func(*plan.Request) { return func(req *plan.Request) { req.Snapshot = &want } }
	WantWords(t, Warnings(a.Plan(t, Named("app"))), "deletes it with no final snapshot")
	WantHeld(t, a.Plan(t, Named("app"), snapshot(true)), "db", graph.ObjectSnapshot)
	member.Snapshots, member.Terms = true, "its backups go with it"
	WantHeld(t, a.Plan(t, Named("app"), snapshot(false)), "db", graph.ObjectSnapshot)
	if got := Warnings(a.Plan(t, Named("app"), snapshot(true))); got != "db-instance db: its backups go with it." {
		t.Errorf("the warnings are %q", got)
	}
}

func TestRecordsThatAStackDidNotMakeGoBeforeIt(t *testing.T) {
	a := NewAccount()
	a.Add("stack", "app", Link(graph.Manages, "zone"), Link(graph.Manages, "own"))
	a.Add("zone", "zone")
	for _, id := range []string{"own", "validation"} {
		a.Add("record", id, Link(graph.PartOf, "zone"), Link(graph.Blocks, "zone"))
	}
	steps := a.Plan(t, Named("app"), Allow(graph.Data)).Steps
	if len(steps) != 2 || steps[0].ID != "validation" || !slices.Contains(steps[1].After, steps[0].Key) {
		t.Errorf("the steps are %+v", steps)
	}
}

// site is a load balancer with a record that points at it and a target group that only it uses.
func site() *Account {
	a := NewAccount()
	a.Add("thing", "balancer", LinkWith(graph.Blocks, "targets",
		graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepB}})).Tags = Tagged("stack=web")
	a.Add("thing", "targets")
	a.Add("thing", "alarm", LinkWith(graph.Uses, "targets", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA, Loose: true}}),
		Link(graph.PartOf, "targets"))
	a.Add("record", "www", LinkWith(graph.Uses, "balancer", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
	a.Add("record", "alias-of-www", LinkWith(graph.Uses, "www", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
	return a
}

func TestSweep(t *testing.T) {
	const all = "alarm alias-of-www balancer targets www"
	if plan := site().Plan(t, Named("balancer")); plan.Runnable() || len(plan.Offers) != 3 {
		t.Errorf("without a sweep the offers are %+v", plan.Offers)
	}
	for name, c := range map[string]struct {
		change func(*Account)
		want   string
	}{
		"all":             {func(*Account) {}, all},
		"tagged alike":    {func(a *Account) { a.Get("targets").Tags = Tagged("stack=web", "Name=t") }, all},
		"someone else's":  {func(a *Account) { a.Get("targets").Tags = Tagged("stack=shop") }, "alias-of-www balancer www"},
		"kept":            {func(a *Account) { a.Settings.Keep = []graph.KeepRule{{ID: "alarm"}} }, "alias-of-www balancer www"},
		"a survivor's":    {func(a *Account) { a.Add("thing", "service", Link(graph.Uses, "targets")) }, "alias-of-www balancer www"},
		"a second target": {func(a *Account) { pointAlsoAt(a, "alias-of-www", "elsewhere") }, "alarm balancer targets"},
	} {
		t.Run(name, func(t *testing.T) {
			a := site()
			c.change(a)
			WantPlanned(t, a.Plan(t, Named("balancer"), Sweep, Allow(graph.Breakage)), c.want)
		})
	}
}

func pointAlsoAt(a *Account, id, target string) {
	r := a.Get(id)
	r.Links = append(r.Links, LinkWith(graph.Uses, target, graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
}

func TestNothingIsSweptForWhatIsHeldBack(t *testing.T) {
	a := site()
	a.Get("balancer").Protection = "on"
	a.Add("thing", "other")
	WantPlanned(t, a.Plan(t, Named("balancer", "other"), Sweep, Allow(graph.Partial)), "other")
}

func TestHeldByNamesTheUserToAdd(t *testing.T) {
	a := site()
	if got := IDsOf(plan.HeldBy(a.Build(), a.Plan(t, Named("balancer")), a.Get("balancer").Key)); got != "www" {
		t.Errorf("it is held by %q", got)
	}
}

func TestWhatHasNoKindHoldsBackWhatItMayUse(t *testing.T) {
	const fleet = "arn:aws:gamelift:us-east-1:123456789012:fleet/f"
	a := NewAccount()
	for id, service := range map[string]string{"game": "gamelift.amazonaws.com", "web": "ec2.amazonaws.com"} {
		role := a.Add("iam-role", id)
		role.Tags, role.Trusts = Tagged("app=x"), []string{service}
	}
	a.Add(graph.Unsupported, fleet).Tags = Tagged("app=x")
	plan := a.Plan(t, query.Selection{Tags: []string{"app=x"}}, Allow(graph.Partial))
	WantPlanned(t, plan, "web")
	if len(plan.Unsupported) != 1 || plan.Complete() {
		t.Errorf("unsupported: %v", plan.Unsupported)
	}

	a.Remove(fleet)
	a.Settings.States = []*graph.StateFile{{Chosen: true, State: clue.State{
		Resources: []clue.Managed{{Address: "a", Kind: "iam-role", ID: "game"}, {Address: "b", Kind: "iam-role", ID: "web"}},
		Unmatched: []clue.Unmatched{{Address: "aws_gamelift_fleet.x", ARN: fleet, Names: []string{"web"}}}}}}
	plan = a.Plan(t, query.Selection{InState: true}, Allow(graph.Partial))
	WantPlanned(t, plan, "game")
	if len(plan.Unsupported) != 1 || plan.Unsupported[0].ID != fleet {
		t.Errorf("unsupported: %v", plan.Unsupported)
	}
}

func TestTheExpectedTimeCountsRatesAndQueues(t *testing.T) {
	a := NewAccount()
	a.Kind("thing").Loads = []graph.Load{{Limit: "things", Rate: 4, Burst: 40, Look: 1, Write: 1}}
	a.Kind("volume").Wait = 10 * time.Second
	for i := range 220 {
		a.Add("thing", fmt.Sprint(i))
	}
	for i := range 5 {
		a.Add("volume", fmt.Sprint("v", i)).Queue = "one"
	}
	for kind, want := range map[string]float64{"thing": 100, "volume": 50} {
		if got := a.Plan(t, query.Selection{Kinds: []string{kind}}).Seconds; got < want || got > want+2 {
			t.Errorf("%s: expected %v s, want %v", kind, got, want)
		}
	}
}

func TestManyUsersAreCountedByKind(t *testing.T) {
	a := NewAccount()
	a.Add("iam-role", "role")
	for i := range 1000 {
		a.Add([]string{"function", "function", "function", "instance"}[i%4], fmt.Sprint(i), Link(graph.Uses, "role"))
	}
	held := a.Plan(t, Named("role")).Held
	if len(held) != 1 || held[0].Sort != graph.ObjectUsed || held[0].Consent != graph.Breakage {
		t.Fatalf("the holds are %+v", held)
	}
	WantWords(t, held[0].Reason, "750 functions and 250 instances")
}

func TestAUserInAnotherAccountBlocksAndIsNeverTaken(t *testing.T) {
	const subnet = "subnet-0123456789abcdef0"
	a := NewAccount()
	a.Accounts = append(a.Accounts, graph.Account{ID: "2", Regions: []string{"r"}})
	a.Add("subnet", subnet)
	a.Add("instance", "guest", Link(graph.Blocks, subnet)).Account = "2"
	WantHeld(t, a.Plan(t, Named(subnet), Subtree, Allow(graph.Foreign)), subnet, graph.ObjectBlocked)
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

func (shares) Vet(context.Context, graph.Vetting) []*graph.Resource { return nil }

func TestAnOrphanWhoseDetailsShowAUserIsLeftOut(t *testing.T) {
	a := NewAccount()
	a.Loose("thing", "private").Late = true
	a.Loose("thing", "shared").Late = true
	g := a.Build()
	orphans, _ := query.Select(g, query.Selection{Orphans: true})
	prepared, _ := plan.Prepare(t.Context(), g, query.Reads{From: shares{id: "shared"}, NoMetrics: true}, plan.Request{}.Of(orphans))
	plan := prepared.Plan
	WantPlanned(t, plan, "private")
	WantWords(t, Warnings(plan), "thing shared is only a suspect: nothing uses it, but it is shared")
}

func TestASubtreeNeedsConsentForAPartThatAlsoServesASurvivor(t *testing.T) {
	a := NewAccount()
	a.Add("build", "balancer")
	a.Add("volume", "blue")
	a.Add("volume", "green")
	a.Add("thing", "listener", Link(graph.PartOf, "balancer"), Link(graph.Blocks, "blue"), Link(graph.Blocks, "green"))
	WantHeld(t, a.Plan(t, Named("blue"), Subtree), "listener", graph.ObjectUsed)
	WantPlanned(t, a.Plan(t, Named("blue", "green"), Subtree), "blue green listener")
}
