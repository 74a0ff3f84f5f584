package plan_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

func withUsed(req *plan.Request) {
	req.WithUsed, req.Allow = true, []graph.Consent{graph.Data}
}

// application has a function with a role, whose policy is its own, and a table. It runs in a subnet.
func application() *Account {
	a := NewAccount()
	a.Kinds = append(a.Kinds, graph.Kind{Name: "table", Noun: "table", Verb: "delete", Live: true, Supports: true, NamedInText: true},
		graph.Kind{Name: "alarm", Noun: "alarm", Verb: "delete", Watches: true})
	a.Kind("iam-role").Supports, a.Kind("thing").Supports = true, true
	a.Kind("function").Touches = []string{"iam-role", "table"}
	a.Add("subnet", "subnet")
	a.Add("table", "table")
	a.Add("thing", "policy")
	a.Add("iam-role", "role", Link(graph.Uses, "policy"))
	a.Add("function", "app", Link(graph.Uses, "role"), Link(graph.Uses, "table"), Link(graph.Blocks, "subnet"))
	return a
}

func plannedIDs(p *plan.Plan) string {
	return strings.Join(slices.Sorted(maps.Keys(Planned(p))), " ")
}

func TestWithUsedLeavesWhatIsNotTheSelectionsAlone(t *testing.T) {
	const all, noTable, noRole = "app policy role table", "app policy role", "app table"
	weak := func(to string) graph.Link { return LinkWith(graph.Uses, to, graph.Link{Weak: true}) }
	for _, c := range []struct {
		name         string
		change       func(a *Account)
		want, reason string
	}{
		{"nothing else uses them", func(*Account) {}, all, ""},
		{"another user", func(a *Account) { a.Add("function", "other", Link(graph.Uses, "table")) }, noTable, "also used by function other"},
		{"a survivor names it", func(a *Account) { a.Add("thing", "script", weak("table")) }, noTable, "thing script"},
		{"its own policy names it", func(a *Account) { a.Get("policy").Links = []graph.Link{weak("table")} }, all, ""},
		{"they name each other", func(a *Account) {
			a.Get("table").Links, a.Get("policy").Links = []graph.Link{weak("role")}, []graph.Link{weak("table")}
		}, all, ""},
		{"it is only named", func(a *Account) { a.Get("app").Links[1] = weak("table") }, noTable, ""},
		{"a shared role shares its policy", func(a *Account) { a.Add("function", "other", Link(graph.Uses, "role")) }, noRole, "also used"},
		{"kept", func(a *Account) { a.Get("table").Tags = Tagged("unsnarl:keep=true") }, noTable, "unsnarl:keep"},
		{"another team's", func(a *Account) {
			a.Get("table").Tags, a.Get("app").Tags = Tagged("team=data"), Tagged("team=web")
		}, noTable, "its contact is data"},
		{"another owner's", func(a *Account) { a.Get("table").Tags = Tagged("kubernetes.io/cluster/k=owned") }, noTable, "cluster k"},
		{"a stack's", func(a *Account) { a.Add("stack", "data", Link(graph.Manages, "table")) }, noTable, "belongs to stack data"},
		{"another account is let in", func(a *Account) { a.Get("table").Guests = []string{"2"} }, noTable, "account 2"},
		{"people assume the role", func(a *Account) { a.Get("role").Trusts = []string{"arn:aws:iam::1:root"} }, noRole, "assume"},
		{"busy while its user is idle", func(a *Account) {
			a.Get("app").Activity, a.Get("table").Activity = Activity(graph.Inactive), Activity(graph.Active)
		}, noTable, "has had traffic"},
		{"a sealed function", func(a *Account) {
			a.Add("function", "other").Unseen = []graph.Unseen{{Cause: graph.TextSealed, What: "environment", Kinds: []string{"table"}}}
		}, noTable, "could not be read"},
		{"an alarm, without a sweep", func(a *Account) { a.Add("alarm", "full", Link(graph.Uses, "table")) }, noTable, "alarm full"},
		{"anyone is let in", func(a *Account) { a.Get("table").Guests = []string{"*"} }, noTable, "anyone"},
		{"it is only pointed at", func(a *Account) { a.Get("app").Links[1].Sweep = graph.SweepA }, noTable, "points at it"},
		{"it is read from", func(a *Account) { a.Get("app").Links[1].Sweep, a.Get("app").Links[1].Consumes = graph.SweepA, true }, all, ""},
		{"it delivers to another", func(a *Account) {
			a.Add("thing", "listener")
			a.Add("binding", "feed", Link(graph.PartOf, "table"), Link(graph.Uses, "listener")).Links[1].Sweep = graph.SweepA
		}, noTable, "delivers to thing listener"},
		{"a kind that does not say that it supports", func(a *Account) { a.Kind("table").Supports = false }, noTable, "of its own"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := application()
			c.change(a)
			p := a.Plan(t, Named("app"), withUsed)
			if plannedIDs(p) != c.want || !p.Complete() {
				t.Errorf("planned %q, want %q; held %v", plannedIDs(p), c.want, p.Held)
			}
			WantWords(t, fmt.Sprint(p.Shared), c.reason)
		})
	}
}

func TestWithUsedIsIncompleteIfOtherUsersCouldNotBeListed(t *testing.T) {
	a := application()
	a.Kind("build").Touches = []string{"table"}
	a.Gaps = []graph.Gap{{Account: "1", Region: "r", Kind: "build", Error: "boom"}}
	p := a.Plan(t, Named("app"), withUsed, Allow(graph.Gaps, graph.Data))
	if Planned(p)["table"] || p.Complete() {
		t.Errorf("planned %q, with the gaps %v", plannedIDs(p), p.Gaps)
	}
}

func TestABusyDatabaseIsOnlyLikelyToHaveOneUser(t *testing.T) {
	a := application()
	a.Kind("db-instance").Supports = true
	db := a.Add("db-instance", "db")
	db.Data, db.Activity = "rows", Activity(graph.Active)
	a.Get("app").Links = []graph.Link{Link(graph.Uses, "db")}
	if p := a.Plan(t, Named("app"), withUsed); plannedIDs(p) != "app" || len(p.Suggested) != 1 {
		t.Errorf("planned %q, and suggested %v", plannedIDs(p), p.Suggested)
	}
	if p := a.Plan(t, Named("app"), withUsed, Allow(graph.Data, graph.Likely)); plannedIDs(p) != "app db" {
		t.Errorf("planned %q", plannedIDs(p))
	}
}

func TestBusyDataNeedsAUserThatIsBusyToo(t *testing.T) {
	a := application()
	a.Kind("table").Measured, a.Kind("function").Measured = true, true
	a.Get("table").Data, a.Get("table").Activity = "items", Activity(graph.Active)
	if p := a.Plan(t, Named("app"), withUsed); Planned(p)["table"] || len(p.Suggested) != 1 {
		t.Errorf("planned %q, and suggested %v", plannedIDs(p), p.Suggested)
	}
	a.Get("app").Activity = Activity(graph.Active)
	if p := a.Plan(t, Named("app"), withUsed); !Planned(p)["table"] {
		t.Errorf("planned %q", plannedIDs(p))
	}
}

func TestAFinalSnapshotKeepsItsKey(t *testing.T) {
	a := application()
	a.Add("thing", "key")
	a.Add("volume", "disk", Link(graph.Uses, "key")).Links[0].Pinned = true
	snapshot := func(req *plan.Request) { req.Snapshot = new(true) }
	if p := a.Plan(t, Named("disk"), withUsed, snapshot); plannedIDs(p) != "disk" || !p.Complete() {
		t.Errorf("planned %q; held %v", plannedIDs(p), p.Held)
	}
	WantHeld(t, a.Plan(t, Named("disk", "key"), snapshot), "key", graph.ObjectBlocked)
}

func TestAReplicaNeverTakesItsSource(t *testing.T) {
	a := NewAccount()
	a.Kind("db-instance").Supports = true
	a.Add("db-instance", "source").Data = "rows"
	a.Add("db-instance", "replica", Link(graph.Uses, "source"))
	if p := a.Plan(t, Named("replica"), withUsed, Allow(graph.Data, graph.Likely)); plannedIDs(p) != "replica" {
		t.Errorf("planned %q", plannedIDs(p))
	}
}

func TestWithUsedAndSweepTakeATableWithItsAlarm(t *testing.T) {
	a := application()
	a.Add("alarm", "full", LinkWith(graph.Uses, "table", graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepA}}))
	if got := plannedIDs(a.Plan(t, Named("app"), withUsed, Sweep)); got != "app full policy role table" {
		t.Errorf("planned %q", got)
	}
}

func TestWhatAHeldResourceUsesStays(t *testing.T) {
	a := application()
	a.Get("app").Protection = "a flag"
	if p := a.Plan(t, Named("app"), withUsed, Allow(graph.Partial, graph.Data)); len(p.Steps) > 0 {
		t.Errorf("planned %q", plannedIDs(p))
	}
}

// The definition is the witness: a resource goes if the chosen one leads to it, and nothing that stays does.
func TestWithUsedTakesExactlyWhatNoSurvivorUses(t *testing.T) {
	for seed := range uint64(300) {
		random, a := rand.New(rand.NewPCG(seed, 1)), application()
		a.Resources = nil
		const size = 12
		uses := make([][]int, size)
		for i := range size {
			r := a.Add([]string{"function", "thing", "thing", "thing"}[i%4], fmt.Sprint(i))
			for range random.IntN(3) {
				uses[i] = append(uses[i], 1+random.IntN(size-1))
				r.Links = append(r.Links, Link(graph.Uses, fmt.Sprint(uses[i][len(uses[i])-1])))
			}
		}
		reached := map[int]bool{}
		var visit func(i int, mark bool)
		visit = func(i int, mark bool) {
			for _, next := range uses[i] {
				if next%4 != 0 && reached[next] != mark {
					reached[next] = mark
					visit(next, mark)
				}
			}
		}
		visit(0, true)
		for i := 1; i < size; i++ {
			if !reached[i] {
				visit(i, false)
			}
		}
		got := Planned(a.Plan(t, Named("0"), withUsed))
		for i := 1; i < size; i++ {
			if got[fmt.Sprint(i)] != reached[i] {
				t.Fatalf("seed %d: %d is planned: %v; the links are %v", seed, i, !reached[i], uses)
			}
		}
	}
}

func backups() *Account {
	a := NewAccount()
	a.Kinds = append(a.Kinds, graph.Kind{Name: "snapshot", Noun: "snapshot", Verb: "delete", Backup: true, Supports: true},
		graph.Kind{Name: "image", Noun: "image", Verb: "deregister", Backup: true})
	for _, age := range []int{30, 10, 50, 20, 40} {
		r := a.Add("snapshot", fmt.Sprint("s", age))
		r.Created, r.Family = Today.Add(-time.Duration(age)*Day), &graph.Family{Name: "disk"}
	}
	return a
}

func spareTwo(req *plan.Request) { req.SpareNewest = 2 }

func TestSpareNewestErrsTowardsSparing(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(a *Account, s *query.Selection)
		want   string
	}{
		{"plain", func(*Account, *query.Selection) {}, "s30 s40 s50"},
		{"it counts those that were not selected", func(_ *Account, s *query.Selection) { s.OlderThan = 15 * Day }, "s30 s40 s50"},
		{"a failed one takes no place", func(a *Account, _ *query.Selection) { a.Get("s10").Family.Unusable = true }, "s40 s50"},
		{"nor one that is going", func(a *Account, _ *query.Selection) { a.Get("s10").Deleting = true }, "s10 s40 s50"},
		{"a tie", func(a *Account, _ *query.Selection) { a.Get("s30").Created = a.Get("s20").Created }, "s40 s50"},
		{"no age", func(a *Account, _ *query.Selection) { a.Get("s50").Created = time.Time{} }, "s30 s40"},
		{"a new copy of old data", func(a *Account, _ *query.Selection) { a.Get("s10").Family.Taken = Today.Add(-99 * Day) }, "s10 s40 s50"},
		{"no family", func(a *Account, _ *query.Selection) { a.Get("s50").Family = nil }, "s30 s40"},
		{"another family", func(a *Account, _ *query.Selection) { a.Get("s50").Family.Name = "other" }, "s30 s40"},
		{"another region", func(a *Account, _ *query.Selection) { a.Get("s50").Region = "far" }, "s30 s40"},
		{"revisions go by number", func(a *Account, _ *query.Selection) {
			for i, r := range a.Resources {
				r.Family.Revision = 8 + i
			}
		}, "s10 s30 s50"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, s := backups(), query.Selection{Kinds: []string{"snapshot"}}
			c.change(a, &s)
			if p := a.Plan(t, s, spareTwo); plannedIDs(p) != c.want || !p.Complete() {
				t.Errorf("planned %q, want %q; held %v", plannedIDs(p), c.want, p.Held)
			}
		})
	}
}

func TestAnImagesSnapshotSharesItsFate(t *testing.T) {
	a := backups()
	madeOf := graph.Link{InDelete: graph.InDelete{Sweep: graph.SweepB}, InUsage: graph.InUsage{Attaches: true}}
	for _, snapshot := range slices.Clone(a.Resources) {
		snapshot.Family.Name = snapshot.ID // each build has a volume of its own
		image := a.Add("image", "i"+snapshot.ID[1:], LinkWith(graph.Blocks, snapshot.ID, madeOf))
		image.Created, image.Family = snapshot.Created, &graph.Family{Name: "web*"}
	}
	for _, p := range []*plan.Plan{
		a.Plan(t, query.Selection{Kinds: []string{"image"}}, spareTwo, Sweep),
		a.Plan(t, query.Selection{Kinds: []string{"image"}}, spareTwo, withUsed),
		a.Plan(t, query.Selection{Kinds: []string{"snapshot"}}, spareTwo, Subtree),
	} {
		if got := plannedIDs(p); got != "i30 i40 i50 s30 s40 s50" || !p.Complete() {
			t.Errorf("planned %q; held %v", got, p.Held)
		}
	}
}

func TestASubtreeDoesNotTakeWhatIsSpared(t *testing.T) {
	a := backups()
	a.Add("thing", "vault")
	a.Get("s10").Links = []graph.Link{Link(graph.Blocks, "vault")}
	WantHeld(t, a.Plan(t, Named("vault"), spareTwo, Subtree), "s10", graph.ObjectSpared)
}
