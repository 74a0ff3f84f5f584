package plan_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
)

// randomAccount makes things that block earlier things, use any, and have parts
// and attachments. Attachments may tie any two together, cycles included.
func randomAccount(t *rapid.T) graph.Inventory {
	inv := graph.Inventory{Kinds: PlainKinds, Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}}
	add := func(kind string, links ...graph.Link) *graph.Resource {
		r := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: fmt.Sprint(kind, len(inv.Resources))}, Links: links}
		inv.Resources = append(inv.Resources, r)
		return r
	}
	chance := func(n int) bool { return rapid.IntRange(1, n).Draw(t, "chance") == n }
	var things []string
	for range rapid.IntRange(1, 14).Draw(t, "things") {
		r := add("thing")
		if chance(12) {
			r.Tags = map[string]string{graph.KeepTag: ""}
		}
		if chance(8) {
			r.Data = "some"
		}
		blocker := r
		if chance(3) {
			blocker = add("thing", Link(graph.PartOf, r.ID))
			blocker.Fixed = chance(2)
		}
		for len(things) > 0 && chance(2) {
			blocker.Links = append(blocker.Links, Link(graph.Blocks, rapid.SampledFrom(things).Draw(t, "blocked")))
		}
		things = append(things, r.ID)
	}
	for range rapid.IntRange(0, 8).Draw(t, "ties") {
		one, other := rapid.SampledFrom(things).Draw(t, "one"), rapid.SampledFrom(things).Draw(t, "other")
		switch tie := rapid.IntRange(0, 2).Draw(t, "tie"); {
		case one == other:
		case tie == 0:
			add("rule", Link(graph.PartOf, one), Link(graph.Blocks, other))
		case tie == 1:
			add("binding", Link(graph.PartOf, one), Link(graph.Blocks, one), Link(graph.Blocks, other))
		default:
			r := inv.Resources[slices.IndexFunc(inv.Resources, func(r *graph.Resource) bool { return r.ID == one })]
			r.Links = append(r.Links, Link(graph.Uses, other))
		}
	}
	return inv.AllListed()
}

func randomRequest(t *rapid.T, inv graph.Inventory) plan.Request {
	req := plan.Request{Subtree: rapid.Bool().Draw(t, "subtree"), Allow: rapid.SliceOf(rapid.SampledFrom(graph.Consents)).Draw(t, "allow")}
	for _, r := range inv.Resources {
		if rapid.IntRange(0, 2).Draw(t, "chosen") > 0 {
			req.Chosen = append(req.Chosen, r.Key)
		}
	}
	return req
}

// checkPlans runs a property, with a fixed seed unless -rapid.seed gives another.
func checkPlans(t *testing.T, property func(t *rapid.T, inv graph.Inventory, req plan.Request, plan *plan.Plan)) {
	rapid.Check(t, func(t *rapid.T) {
		inv := randomAccount(t)
		req := randomRequest(t, inv)
		plan, err := plan.Make(graph.Build(inv, graph.Settings{}), req)
		if err != nil {
			t.Fatal(err)
		}
		property(t, inv, req, plan)
	})
}

func TestNoStepStartsBeforeItsBlockersAreGone(t *testing.T) {
	checkPlans(t, func(t *rapid.T, inv graph.Inventory, _ plan.Request, plan *plan.Plan) {
		// Steps run in any order that their prerequisites allow, so only those count as gone.
		goneBy := map[string]map[string]bool{}
		for _, step := range plan.Steps {
			gone, own := map[string]bool{}, map[string]bool{step.ID: true}
			for _, key := range step.After {
				if goneBy[key.ID] == nil {
					t.Fatalf("%s waits for %s, which no earlier step removes", step.ID, key.ID)
				}
				for id := range goneBy[key.ID] {
					gone[id] = true
				}
				gone[key.ID] = true
			}
			for _, part := range step.Takes {
				own[part.ID] = true
			}
			for _, r := range inv.Resources {
				mustGoFirst := !own[r.ID] && Linked(r, graph.Blocks, own) || Linked(r, graph.Blocks, map[string]bool{step.ID: true})
				if mustGoFirst && !gone[r.ID] {
					t.Fatalf("%s could start while %s blocks it", step.ID, r.ID)
				}
			}
			for id := range own {
				goneBy[id] = gone
			}
		}
	})
}

func TestAPlanHoldsOnlyWhatWasChosenItsPartsAndAttachments(t *testing.T) {
	checkPlans(t, func(t *rapid.T, inv graph.Inventory, req plan.Request, plan *plan.Plan) {
		goes := Planned(plan)
		for _, r := range inv.Resources {
			belongs := slices.Contains(req.Chosen, r.Key) || Linked(r, graph.PartOf, goes) || r.Kind != "thing" && Linked(r, graph.Blocks, goes)
			if goes[r.ID] && !belongs && !req.Subtree {
				t.Fatalf("%s is in the plan for no reason", r.ID)
			}
			if !goes[r.ID] && Linked(r, graph.PartOf, goes) {
				t.Fatalf("%s would go with its whole, and is not in the plan", r.ID)
			}
		}
	})
}

func TestNoPlanGoesBeyondItsConsents(t *testing.T) {
	checkPlans(t, func(t *rapid.T, inv graph.Inventory, req plan.Request, plan *plan.Plan) {
		goes := Planned(plan)
		for _, r := range inv.Resources {
			switch {
			case goes[r.ID] && r.Tags != nil:
				t.Fatalf("%s is kept, and goes", r.ID)
			case goes[r.ID] && r.Data != "" && !slices.Contains(req.Allow, graph.Data):
				t.Fatalf("%s holds data, and goes", r.ID)
			case !goes[r.ID] && Linked(r, graph.Uses, goes) && !slices.Contains(req.Allow, graph.Breakage):
				t.Fatalf("%s stays, and would break", r.ID)
			case !goes[r.ID] && slices.Contains(req.Chosen, r.Key) && plan.Complete():
				t.Fatalf("%s was chosen and stays, and the plan does not say so", r.ID)
			}
		}
		if plan.Runnable() && len(plan.Held) > 0 && !slices.Contains(req.Allow, graph.Partial) {
			t.Fatal("a plan that holds something back would run")
		}
	})
}

func TestTheSameInputGivesTheSamePlan(t *testing.T) {
	checkPlans(t, func(t *rapid.T, inv graph.Inventory, req plan.Request, p *plan.Plan) {
		inv.Resources = rapid.Permutation(inv.Resources).Draw(t, "resources")
		req.Chosen = rapid.Permutation(req.Chosen).Draw(t, "chosen")
		if again, _ := plan.Make(graph.Build(inv, graph.Settings{}), req); !reflect.DeepEqual(p, again) {
			t.Fatalf("the plans differ:\n%+v\n%+v", p, again)
		}
	})
}
