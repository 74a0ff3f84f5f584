package aws_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

var seeds = flag.Uint64("seeds", 200, "how many random accounts the fault test runs")

// rareSeeds always run: with them, the last look meets a stale listing and then an error.
var rareSeeds = []uint64{2662, 6456, 9839}

func eachSeed(t *testing.T, count uint64, test func(*testing.T, *sim.Account, *rand.Rand)) {
	for seed := range max(count, slices.Max(rareSeeds)+1) {
		if seed >= count && !slices.Contains(rareSeeds, seed) {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				test(t, sim.RandomWith(seed, sim.Options{PageSize: 7}), rand.New(rand.NewPCG(seed, 1)))
			})
		})
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomOrder(r *rand.Rand, g *graph.Graph) order {
	o := tagged(pick(r, []string{"stack=a", "stack=b", "stack"}))
	if r.IntN(3) == 0 {
		o = ids()
		for range 1 + r.IntN(4) {
			if n := pick(r, g.Nodes); len(g.Find(n.ID)) == 1 {
				o.Refs = append(o.Refs, n.ID)
			}
		}
	}
	o.Subtree = r.IntN(2) == 0
	// With the gaps consent, AWS may take unseen parts along, so nothing can be promised.
	return o.allow(slices.DeleteFunc(slices.Clone(graph.Consents), func(c graph.Consent) bool { return c == graph.Gaps || c != graph.Partial && r.IntN(4) == 0 })...)
}

// TestRandomPlansDrawNoRefusal runs with retries off, so any missing link fails it.
func TestRandomPlansDrawNoRefusal(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := newWorld(t, a.Config())
		g := w.scan()
		w.conform(g)
		_, plan := w.planIn(g, randomOrder(r, g))
		if !plan.Runnable() {
			return
		}
		before := a.Alive()
		receipt := w.run(plan)
		if len(a.Refusals())+len(receipt.Failed)+len(receipt.Skipped) > 0 {
			t.Errorf("refused %v, failed %v", a.Refusals(), receipt.Failed)
		}
		var planned []string
		for _, item := range plan.Items() {
			planned = append(planned, item.ID)
		}
		wantRemoved(t, a, before, planned...)
	})
}

// TestFaults throws throttling, 500s, lost replies, denials, stale reads, a
// concurrent change and a stop at a run. That it ends at all is checked by the
// fake clock, which panics on a deadlock.
func TestFaults(t *testing.T) {
	eachSeed(t, *seeds, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := newWorld(t, a.Config())
		w.retry = true
		truth := w.scan()
		a.SetChaos(sim.Chaos{Seed: r.Uint64(), Throttle: 0.15 * r.Float64(), ServerError: 0.15 * r.Float64(),
			LostReply: 0.3 * r.Float64(), Deny: pick(r, []float64{0, 0, 0.002, 0.01}), StaleRead: 0.5 * r.Float64()})
		g := w.scan()
		_, plan := w.planIn(g, randomOrder(r, g))
		a.Later(time.Duration(r.IntN(70_000))*time.Millisecond, meddle(a, pick(r, truth.Nodes)))
		before := a.Alive()
		receipt := disturbedRun(t, w, plan, r)
		a.SetChaos(sim.Chaos{})
		atEnd := a.Alive()
		time.Sleep(time.Hour) // what AWS has accepted, it finishes
		checkRun(t, a, truth, plan, receipt, before, atEnd)
	})
}

// meddle returns a change that someone else might make next to a resource.
func meddle(a *sim.Account, n *graph.Node) func() {
	return func() {
		switch {
		case !a.Alive()[n.ID]:
		case n.Kind == "subnet":
			a.Interface(n.ID, kept)
		case n.Kind == "security-group" && a.Alive()[n.VPC]:
			a.Allow(a.Group(n.VPC, "latecomer", kept), n.ID)
		case n.Kind == "iam-policy":
			a.Attach(a.Role("latecomer", kept), n.ID)
		case n.Kind == "vpc":
			a.Subnet(n.ID, kept)
		default:
			a.KeyPair("latecomer", sim.Tags{"stack": "a"})
		}
	}
}

func disturbedRun(t *testing.T, w *world, plan *graph.Plan, r *rand.Rand) graph.Receipt {
	if !plan.Runnable() {
		return plan.Receipt()
	}
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	run, err := w.start(ctx, plan)
	if drift := new(graph.DriftError); errors.As(err, &drift) {
		return plan.Receipt()
	} else if err != nil {
		t.Fatal(err)
	}
	stop := pick(r, []func(){func() {}, func() {}, run.Stop, abandon})
	defer time.AfterFunc(time.Duration(r.ExpFloat64()*float64(20*time.Second)), stop).Stop()
	receipt := run.Wait()
	if told := len(receipt.Deleted) + len(receipt.AlreadyGone) + len(receipt.Skipped) + len(receipt.InFlight) + len(receipt.Failed); told < len(plan.Items()) {
		t.Errorf("the receipt tells of %d resources, and the plan has %d", told, len(plan.Items()))
	}
	return receipt
}

func checkRun(t *testing.T, a *sim.Account, truth *graph.Graph, plan *graph.Plan, receipt graph.Receipt, before, atEnd map[string]bool) {
	var planned []string
	for _, item := range plan.Items() {
		if planned = append(planned, item.ID); truth.Node(item.Key) != nil && truth.Node(item.Key).Kept != "" {
			t.Errorf("%s is kept, and in the plan", item.Title)
		}
	}
	// With the interfaces unlisted, a plan cannot name those that go with their owner.
	for _, n := range truth.Nodes {
		if owner := n.GoesWith(); n.Kind == "network-interface" && owner != nil && slices.Contains(planned, owner.ID) {
			for _, part := range graph.Subtree(n) {
				planned = append(planned, part.ID)
			}
		}
	}
	for _, call := range a.Writes() {
		target := call.ID
		if call.Name == "iam:DeleteRolePolicy" || call.Name == "iam:DeletePolicyVersion" {
			target = path.Dir(target) // an inline policy or an old version is its role's or policy's own
		}
		if call.Applied && call.ID != "" && !slices.Contains(planned, target) {
			t.Errorf("%s was aimed at %s, outside the plan", call.Name, call.ID)
		}
	}
	after := a.Alive()
	for id := range before {
		if !after[id] && !slices.Contains(planned, id) {
			t.Errorf("%s %s has gone, outside the plan", a.Kind(id), id)
		}
	}
	for _, item := range slices.Concat(receipt.Deleted, receipt.AlreadyGone) {
		if atEnd[item.ID] {
			t.Errorf("the receipt says that %s is gone, and it is not", item.Title)
		}
	}
	for _, left := range receipt.Failed {
		if !after[left.ID] && !wholeGone(truth, left.Key, after) {
			t.Errorf("the receipt says that %s failed (%s), and it has gone", left.Title, left.Reason)
		}
	}
	for _, back := range receipt.CameBack {
		t.Errorf("the receipt says that %s came back", back.Title)
	}
}

// wholeGone reports whether a part whose own step failed has since gone with its whole.
func wholeGone(g *graph.Graph, key graph.Key, alive map[string]bool) bool {
	n := g.Node(key)
	return n != nil && n.Whole() != nil && !alive[n.Whole().ID]
}
