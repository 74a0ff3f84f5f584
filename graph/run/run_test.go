package run_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

// cloud serves an account that was made by hand. A write takes a moment, and removes the resource with its parts.
type cloud struct {
	mu sync.Mutex
	*Account
	writes  []graph.Write
	entries []run.Entry
	polls   int
	metrics graph.Use // what every resource's metrics say
	// instead, if it is set, answers the writes.
	instead func(context.Context, graph.Write) error
}

// change alters the account. What a look has returned is never changed, so it works on copies.
func (c *cloud) change(alter func(*Account)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Resources = slices.Clone(c.Resources)
	for i, r := range c.Resources {
		clone := *r
		c.Resources[i] = &clone
	}
	alter(c.Account)
}

func (c *cloud) Look(context.Context, []graph.Item, graph.Details) (graph.Inventory, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Scan(), nil
}

func (c *cloud) LookBefore(ctx context.Context, p graph.Portion) (graph.Inventory, error) {
	return c.Look(ctx, p.Items, p.Details)
}

func (*cloud) IndexedTags(context.Context, []graph.Item) map[graph.Key]map[string]string { return nil }

func (c *cloud) Recount(ctx context.Context, items []graph.Item) (graph.Inventory, error) {
	return c.Look(ctx, items, graph.ForReview)
}

func (c *cloud) Poll(_ context.Context, asked []*graph.Resource, tags bool) ([]*graph.Resource, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if tags {
		c.polls++
	}
	return slices.DeleteFunc(slices.Clone(c.Resources), func(r *graph.Resource) bool { return r.Kind != asked[0].Kind }), nil
}

func (c *cloud) Inspect(ctx context.Context, asked []*graph.Resource, _ graph.Details) []*graph.Resource {
	found, _ := c.Poll(ctx, asked, true)
	return found
}

func (c *cloud) Apply(ctx context.Context, w graph.Write, _ func(string)) error {
	c.mu.Lock()
	c.writes = append(c.writes, w)
	c.mu.Unlock()
	if c.instead != nil {
		return c.instead(ctx, w)
	}
	time.Sleep(c.Kind(w.Resource.Kind).Wait + 100*time.Millisecond)
	c.change(func(a *Account) {
		goes := map[string]bool{w.Resource.ID: true}
		a.Resources = slices.DeleteFunc(a.Resources, func(r *graph.Resource) bool {
			managed := Linked(w.Resource, graph.Manages, map[string]bool{r.ID: true}) && w.Action != graph.GiveUp
			return goes[r.ID] || Linked(r, graph.PartOf, goes) || managed
		})
	})
	return nil
}

func (c *cloud) Record(e run.Entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(c.entries, e)
	return nil
}

func (c *cloud) runner() run.Runner { return run.Runner{Cloud: c, Journal: c} }

func (c *cloud) start(t *testing.T, runner run.Runner, plan *plan.Plan) *run.Run {
	t.Helper()
	run, err := runner.Start(t.Context(), run.Job{Plan: plan})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func (c *cloud) wrote(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.writes, func(w graph.Write) bool { return w.Resource.ID == id })
}

func inCloud(t *testing.T, name string, test func(*testing.T, *cloud)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, &cloud{Account: NewAccount()}) }) })
}

// changes are what may happen to the resource "target" after its review, with the words that must then stop its delete.
var changes = map[string]struct {
	alter func(*Account)
	words string
}{
	"a keep tag":     {func(a *Account) { a.Get("target").Tags = Tagged("Unsnarl:Keep") }, "kept"},
	"a kept part":    {func(a *Account) { a.Get("disk").Tags = Tagged(graph.KeepTag) }, "kept"},
	"data":           {func(a *Account) { a.Get("target").Data = "3 messages" }, "3 messages"},
	"a share":        {func(a *Account) { a.Get("target").Breaks = "account 2 uses it" }, "account 2"},
	"a user":         {func(a *Account) { a.Add("function", "late", Link(graph.Uses, "target")) }, "new user"},
	"a new part":     {func(a *Account) { a.Add("thing", "late", Link(graph.PartOf, "target")) }, "is new"},
	"another member": {func(a *Account) { manage(a, "target", "one", "two") }, "more members"},
	"a retain policy": {func(a *Account) {
		a.Add("stack", "s", LinkWith(graph.Uses, "target", graph.Link{InStack: graph.InStack{Retained: true}}))
	}, "stack s"},
	"a live controller": {func(a *Account) {
		a.Owned("instance", "node")
		a.Get("target").Tags = Tagged("kubernetes.io/cluster/old=owned", "kubernetes.io/service-name=web/front")
	}, "kubectl"},
}

func manage(a *Account, manager string, members ...string) {
	a.Resources = slices.DeleteFunc(a.Resources, func(r *graph.Resource) bool { return r.Kind == "build" })
	a.Get(manager).Links = nil
	for _, id := range members {
		a.Add("build", id)
		a.Get(manager).Links = append(a.Get(manager).Links, Link(graph.Manages, id))
	}
}

// slowPlan deletes "target", and the attachment in its way, after a blocker that takes a minute.
func (c *cloud) slowPlan(t *testing.T) *plan.Plan {
	c.Kind("instance").Wait = time.Minute
	c.Add("thing", "target")
	manage(c.Account, "target", "one")
	c.Add("volume", "disk", Link(graph.PartOf, "target"))
	c.Add("binding", "policy", Link(graph.PartOf, "target"), Link(graph.Blocks, "target"))
	c.Add("instance", "slow", Link(graph.Blocks, "target"))
	return c.Plan(t, Named("target", "slow"))
}

func TestAChangeBeforeTheRunIsDrift(t *testing.T) {
	for name, change := range changes {
		inCloud(t, name, func(t *testing.T, c *cloud) {
			plan := c.slowPlan(t)
			c.change(change.alter)
			_, err := c.runner().Start(t.Context(), run.Job{Plan: plan})
			if drift := new(run.DriftError); !errors.As(err, &drift) {
				t.Fatalf("the run started: %v", err)
			}
			WantWords(t, err.Error(), change.words)
		})
	}
}

func TestAChangeDuringTheRunStopsItsStep(t *testing.T) {
	for name, change := range changes {
		inCloud(t, name, func(t *testing.T, c *cloud) {
			run := c.start(t, c.runner(), c.slowPlan(t))
			time.Sleep(30 * time.Second)
			c.change(change.alter)
			receipt := run.Wait()
			if c.wrote("target") || !c.wrote("slow") || len(receipt.Failed) == 0 {
				t.Fatalf("the receipt is %+v", receipt)
			}
			WantWords(t, receipt.Failed[0].Reason, change.words)
			if c.wrote("policy") {
				t.Error("its attachment was removed all the same")
			}
		})
	}
}

func TestWhatIsNoChange(t *testing.T) {
	for name, alter := range map[string]func(*Account){
		"a replaced member": func(a *Account) { manage(a, "target", "two") },
		"a blind spot": func(a *Account) {
			a.Kind("db-instance").Touches = []string{"thing"}
			a.Deny("db-instance")
		},
	} {
		inCloud(t, name, func(t *testing.T, c *cloud) {
			plan := c.slowPlan(t)
			c.change(alter)
			if receipt := c.start(t, c.runner(), plan).Wait(); !receipt.Complete() {
				t.Errorf("the receipt is %+v", receipt)
			}
		})
	}
}

func (*cloud) Vet(context.Context, graph.Vetting) []*graph.Resource { return nil }

func (*cloud) Metrics(resources []*graph.Resource) int { return len(resources) }

func (c *cloud) Measure(_ context.Context, resources []*graph.Resource) []*graph.Resource {
	var measured []*graph.Resource
	for _, r := range resources {
		clone := *r
		clone.Activity = Activity(c.metrics)
		measured = append(measured, &clone)
	}
	return measured
}

func TestWhatWasReviewedAsUnusedMustStillBe(t *testing.T) {
	inCloud(t, "an orphan", func(t *testing.T, c *cloud) {
		c.Loose("thing", "balancer", Link(graph.Blocks, "targets")).OrphanRule.Unless = "rule"
		c.Kind("rule").Touches = []string{"thing"}
		c.Add("thing", "targets")
		plan := c.Plan(t, query.Selection{Orphans: true})
		c.Add("rule", "registration", Link(graph.PartOf, "targets"))
		_, err := c.runner().Start(t.Context(), run.Job{Plan: plan})
		WantWords(t, fmt.Sprint(err), "reviewed as unused")
	})
	inCloud(t, "a suspect", func(t *testing.T, c *cloud) {
		c.Add("instance", "server")
		g := c.Build()
		c.metrics = graph.Inactive
		g = g.Measured(t.Context(), c, g.Nodes)
		plan, _ := plan.Make(g, plan.Request{Chosen: graph.Keys(g.Suspects())})
		c.metrics = graph.Active
		_, err := c.runner().Start(t.Context(), run.Job{Plan: plan})
		WantWords(t, fmt.Sprint(err), "has had traffic")
	})
}

func TestAKeepReachesWritesThatAreQueued(t *testing.T) {
	const size, perSecond = 300, 5
	queue := func(t *testing.T, c *cloud) *plan.Plan {
		c.Kind("volume").Rate, c.Kind("volume").Burst = perSecond, 50
		c.Kind("volume").Loads = []graph.Load{{Limit: "volumes", Rate: perSecond, Burst: 50, Write: 1}}
		for i := range size {
			c.Add("volume", fmt.Sprint(i))
		}
		return c.Plan(t, query.Selection{Kinds: []string{"volume"}})
	}
	inCloud(t, "no keep", func(t *testing.T, c *cloud) {
		plan := queue(t, c)
		receipt := c.start(t, c.runner(), plan).Wait()
		if !receipt.Complete() || receipt.Seconds > 1.05*plan.Seconds || c.polls > size/4 {
			t.Errorf("it took %v s, against %v expected, and %d looks", receipt.Seconds, plan.Seconds, c.polls)
		}
	})
	inCloud(t, "a tag", func(t *testing.T, c *cloud) {
		run := c.start(t, c.runner(), queue(t, c))
		time.Sleep(5050 * time.Millisecond)
		left := 0
		c.change(func(a *Account) {
			left = len(a.Resources)
			for _, r := range a.Resources {
				r.Tags = Tagged(graph.KeepTag)
			}
		})
		run.Wait()
		if lost := left - len(c.Resources); lost > perSecond || left < size/2 {
			t.Errorf("%d of %d went after they were tagged", lost, left)
		}
	})
	inCloud(t, "the keeps cannot be read", func(t *testing.T, c *cloud) {
		runner := c.runner()
		runner.Keeps = func() ([]graph.Keep, error) {
			if time.Since(Today) > 3*time.Second {
				return nil, errors.New("the file is damaged")
			}
			return nil, nil
		}
		receipt := c.start(t, runner, queue(t, c)).Wait()
		if !receipt.Broken() || len(receipt.Deleted) > size/3 {
			t.Errorf("%d went; stopped by %q", len(receipt.Deleted), receipt.Stopped)
		}
	})
}

func TestAWriteKnowsItsSnapshotAndItsStop(t *testing.T) {
	inCloud(t, "the snapshot's name", func(t *testing.T, c *cloud) {
		c.Add("db-instance", "Orders_1")
		plan := c.Plan(t, Named("Orders_1"))
		time.Sleep(time.Hour)
		var told string
		c.instead = func(_ context.Context, w graph.Write) error {
			told = w.Snapshot
			c.change(func(a *Account) { a.Remove("Orders_1") })
			return nil
		}
		receipt := c.start(t, c.runner(), plan).Wait()
		for _, where := range []string{plan.Steps[0].Sentence(), told, c.entries[0].Item.SnapshotName, receipt.Snapshots[0].Reason} {
			WantWords(t, where, "unsnarl-orders-1-20000101-000000")
		}
	})
	inCloud(t, "a stop", func(t *testing.T, c *cloud) {
		c.Add("thing", "bucket")
		c.instead = func(_ context.Context, w graph.Write) error {
			<-w.Stopping
			return graph.ErrStopped
		}
		run := c.start(t, c.runner(), c.Plan(t, Named("bucket")))
		time.Sleep(time.Second)
		run.Stop()
		if receipt := run.Wait(); receipt.Broken() || len(receipt.Skipped) != 1 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}

func TestAFailedStackLeavesMembersBehindOnlyWithConsent(t *testing.T) {
	failed := func(c *cloud) {
		stack := c.Add("stack", "app", Link(graph.Manages, "stuck"))
		stack.Failed, stack.Abandons = "Seeder did not answer", []string{"Seeder (Custom::Seeder)", "Group (stuck)"}
		stack.AbandonIDs = []string{"", "stuck"}
		c.Add("thing", "stuck")
	}
	inCloud(t, "without", func(t *testing.T, c *cloud) {
		failed(c)
		plan := c.Plan(t, Named("app"))
		WantWords(t, Warnings(plan), "--allow abandon")
		c.instead = func(context.Context, graph.Write) error { return nil }
		WantWords(t, c.start(t, c.runner(), plan).Wait().Failed[0].Reason, "--allow abandon")
		if c.writes[0].Action != graph.Delete {
			t.Errorf("the write was %s", c.writes[0].Action)
		}
	})
	inCloud(t, "with", func(t *testing.T, c *cloud) {
		failed(c)
		c.Get("stuck").Links = []graph.Link{Link(graph.Blocks, "app")}
		receipt := c.start(t, c.runner(), c.Plan(t, Named("app"), Subtree, Allow(graph.Abandon))).Wait()
		if len(c.writes) != 1 || c.writes[0].Action != graph.GiveUp || !receipt.Complete() {
			t.Fatalf("the writes are %v, and the receipt %+v", c.writes, receipt)
		}
		WantWords(t, receipt.Abandoned[0].Reason, "Group (stuck)")
	})
}

func TestAResumedPlanWaitsForTheInterfacesThatItKnew(t *testing.T) {
	inCloud(t, "after the owner went", func(t *testing.T, c *cloud) {
		c.Add("subnet", "subnet")
		c.Add("thing", "balancer")
		eni := c.Add("network-interface", "eni", Link(graph.PartOf, "balancer"), Link(graph.Blocks, "subnet"))
		eni.Fixed, eni.Linger = true, time.Minute
		plan := c.Plan(t, Named("subnet"), Subtree)
		c.Remove("balancer")
		time.AfterFunc(time.Minute, func() { c.change(func(a *Account) { a.Remove("eni") }) })
		receipt := c.start(t, c.runner(), plan).Wait()
		if !receipt.Complete() || receipt.Seconds < 60 || len(c.writes) != 1 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}
