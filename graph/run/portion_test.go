package run_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

// slowLooks is a cloud in which a look takes a second for each thing.
type slowLooks struct{ *cloud }

func (c slowLooks) LookBefore(ctx context.Context, p graph.Portion) (graph.Inventory, error) {
	time.Sleep(time.Duration(len(p.Items)) * time.Second)
	return c.Look(ctx, p.Items, p.Details)
}

// largePlan deletes the things t00 to t39, once link has linked them.
func (c *cloud) largePlan(t *testing.T, link func()) *plan.Plan {
	c.Kind("thing").Loads = []graph.Load{{Limit: "things", Rate: 1, Burst: 1, Look: 1}}
	for i := range 40 {
		c.Add("thing", fmt.Sprintf("t%02d", i))
	}
	link()
	return c.Plan(t, query.Selection{Kinds: []string{"thing"}})
}

func (c *cloud) runSlowly(t *testing.T, p *plan.Plan) run.Receipt {
	began := time.Now()
	running := c.start(t, run.Runner{Cloud: slowLooks{c}, Journal: c}, p)
	if waited := time.Since(began); waited > 2*graph.FirstPortion {
		t.Errorf("the first look took %s", waited)
	}
	return running.Wait()
}

func TestALaterPortionThatHasChangedKeepsWhatItNeeds(t *testing.T) {
	for name, link := range map[string]func(*cloud){
		"what it loosely uses": func(c *cloud) {
			c.Get("t39").Links = []graph.Link{LinkWith(graph.Uses, "t00", graph.Link{InDelete: graph.InDelete{Loose: true}})}
		},
		"what it uses":   func(c *cloud) { c.Get("t39").Links = []graph.Link{Link(graph.Uses, "t00")} },
		"what blocks it": func(c *cloud) { c.Get("t00").Links = []graph.Link{Link(graph.Blocks, "t39")} },
	} {
		inCloud(t, name, func(t *testing.T, c *cloud) {
			p := c.largePlan(t, func() {
				link(c)
				c.Get("t38").Links = []graph.Link{Link(graph.Blocks, "t39")}
			})
			c.change(func(a *Account) { a.Get("t39").Data = "3 messages" })
			running, err := run.Runner{Cloud: slowLooks{c}, Journal: c}.Start(t.Context(), run.Job{Plan: p})
			said := fmt.Sprint(err) // if it is in the first portion, nothing starts
			if err == nil {
				said = fmt.Sprint(running.Wait().Failed)
			}
			WantWords(t, said, "3 messages")
			if slices.ContainsFunc([]string{"t00", "t38", "t39"}, c.wrote) {
				t.Errorf("the writes are %v", c.writes)
			}
		})
	}
}

func TestWhatARefusedStepUsesKeepsItsAttachmentsAndNotItsOtherUsers(t *testing.T) {
	inCloud(t, "a role that all run under", func(t *testing.T, c *cloud) {
		p := c.largePlan(t, func() {
			c.Add("binding", "policy", Link(graph.PartOf, "t00"), Link(graph.Blocks, "t00"))
			for i := 1; i < 39; i++ {
				c.Get(fmt.Sprintf("t%02d", i)).Links = []graph.Link{Link(graph.Uses, "t00")}
			}
			c.Get("t39").Links = []graph.Link{LinkWith(graph.Uses, "t00", graph.Link{InDelete: graph.InDelete{Loose: true}})}
		})
		c.change(func(a *Account) { a.Get("t39").Data = "3 messages" })
		running := c.start(t, run.Runner{Cloud: slowLooks{c}, Journal: c}, p)
		time.Sleep(time.Second)
		if len(running.Gone()) == 0 {
			t.Error("its other users wait for the last portion")
		}
		if receipt := running.Wait(); c.wrote("policy") || c.wrote("t00") || len(receipt.Deleted) != 38 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}

func TestALaterPortionKeepsWhatItHasBegunToUse(t *testing.T) {
	inCloud(t, "with new data", func(t *testing.T, c *cloud) {
		p := c.largePlan(t, func() {})
		c.change(func(a *Account) {
			a.Get("t39").Data, a.Get("t39").Links = "3 messages", []graph.Link{Link(graph.Uses, "t00")}
		})
		if receipt := c.runSlowly(t, p); c.wrote("t00") || len(receipt.Deleted) != 38 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}

func TestALaterPortionWaitsForABlockerThatIsGoing(t *testing.T) {
	inCloud(t, "it goes after a minute", func(t *testing.T, c *cloud) {
		p := c.largePlan(t, func() {})
		c.change(func(a *Account) { a.Add("instance", "late", Link(graph.Blocks, "t39")).Deleting = true })
		time.AfterFunc(time.Minute, func() {
			if c.change(func(a *Account) { a.Remove("late") }); c.wrote("t39") {
				t.Error("it was deleted while it was blocked")
			}
		})
		if receipt := c.runSlowly(t, p); !receipt.Complete() || len(receipt.Deleted) != 40 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}

func TestALargePlanResumes(t *testing.T) {
	inCloud(t, "half has gone", func(t *testing.T, c *cloud) {
		p := c.largePlan(t, func() {})
		for i := 0; i < 40; i += 2 {
			c.change(func(a *Account) { a.Remove(fmt.Sprintf("t%02d", i)) })
		}
		if receipt := c.runSlowly(t, p); !receipt.Complete() || len(receipt.Deleted) != 20 || len(receipt.AlreadyGone) != 20 {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}
