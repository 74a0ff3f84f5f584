package e2e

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

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

var seeds = flag.Uint64("seeds", 200, "how many random accounts the fault test runs")

func eachSeed(t *testing.T, count uint64, test func(*testing.T, *sim.Account, *rand.Rand)) {
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				test(t, sim.RandomWith(seed, sim.Options{PageSize: 7}), rand.New(rand.NewPCG(seed, 1)))
			})
		})
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomOrder(r *rand.Rand, g *graph.Graph) Order {
	o := Tagged(pick(r, []string{"stack=a", "stack=b", "stack"}))
	if r.IntN(3) == 0 {
		o = IDs()
		for range 1 + r.IntN(4) {
			if n := pick(r, g.Nodes); len(g.Find(n.ID)) == 1 {
				o.Refs = append(o.Refs, n.ID)
			}
		}
	}
	o.Subtree = r.IntN(2) == 0
	// With the gaps consent, AWS may take unseen parts along, so nothing can be promised.
	withheld := func(c graph.Consent) bool { return c == graph.Gaps || c != graph.Partial && r.IntN(4) == 0 }
	return o.Allowing(slices.DeleteFunc(slices.Clone(graph.Consents), withheld)...)
}

// TestRandomPlansDrawNoRefusal runs with retries off, so any missing link fails it.
func TestRandomPlansDrawNoRefusal(t *testing.T) {
	t.Parallel()
	eachSeed(t, 100, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := NewWorld(t, a.Config())
		g := w.Scan()
		w.Conform(g)
		_, plan := w.PlanIn(g, randomOrder(r, g))
		if !plan.Runnable() {
			return
		}
		before := a.Alive()
		receipt := w.Run(plan)
		if len(a.Refusals())+len(receipt.Failed)+len(receipt.Skipped) > 0 {
			t.Errorf("refused %v, failed %v", a.Refusals(), receipt.Failed)
		}
		var planned []string
		for _, item := range plan.Items() {
			planned = append(planned, item.ID)
		}
		WantRemoved(t, a, before, planned...)
	})
}

// TestFaults throws throttling, 500s, lost replies, denials, stale reads, concurrent
// changes and a stop at a run. That it ends at all is checked by the fake clock,
// which panics on a deadlock.
func TestFaults(t *testing.T) {
	t.Parallel()
	eachSeed(t, *seeds, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := NewWorld(t, a.Config())
		w.Retry = true
		a.Bucket("empty", 0, sim.Tags{"stack": "a"})
		truth := w.Scan()
		chaos := sim.Chaos{Seed: r.Uint64(), LostReply: 0.3 * r.Float64(), StaleRead: 0.5 * r.Float64()}
		// A new user is looked for only as far as reads succeed, so that promise is checked where they all do.
		readsFail := r.IntN(3) > 0
		if readsFail {
			chaos.Throttle, chaos.ServerError, chaos.Deny = 0.15*r.Float64(), 0.15*r.Float64(), pick(r, []float64{0, 0, 0.002, 0.01})
		}
		a.SetChaos(chaos)
		g := w.Scan()
		_, plan := w.PlanIn(g, randomOrder(r, g))
		a.Later(time.Duration(r.IntN(70_000))*time.Millisecond, meddle(a, pick(r, truth.Nodes)))
		gains := scheduleGains(a, r, g, plan, !readsFail)
		before := a.Alive()
		receipt := disturbedRun(t, w, plan, r)
		checkGains(t, w, gains)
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

// noticeWithin is how long a run may take to see a change, with the retries that the faults cause.
const noticeWithin = 15 * time.Second

// gain is something that a resource in the plan comes by after its review, and that must stop its delete.
type gain struct {
	key  graph.Key
	what string
	at   time.Time
}

// scheduleGains gives some of a plan's resources a keep tag, a user or data, before the run or early in it.
func scheduleGains(a *sim.Account, r *rand.Rand, g *graph.Graph, plan *plan.Plan, users bool) []gain {
	var gains []gain
	if r.IntN(3) == 0 {
		return nil
	}
	for i, item := range plan.Items() {
		what, change := gainFor(a, g.Node(item.Key), fmt.Sprint("late-", i), users && r.IntN(2) == 0)
		if change == nil || r.IntN(4) > 0 {
			continue
		}
		delay := time.Duration(r.IntN(20_000)) * time.Millisecond
		if item.Kind == "s3-bucket" {
			delay = 0 // nothing blocks a bucket, so its call comes at once
		}
		gains = append(gains, gain{item.Key, what, time.Now().Add(delay)})
		a.Later(delay, func() {
			if a.Alive()[item.ID] {
				change()
			}
		})
	}
	return gains
}

func gainFor(a *sim.Account, n *graph.Node, name string, user bool) (what string, change func()) {
	switch {
	case n.Kind == "s3-bucket" && n.Data == "":
		return "data", func() { a.Put(n.ID) }
	case user && !n.Fixed && slices.Contains([]string{"security-group", "instance-profile", "key-pair"}, n.Kind):
		return "a user", func() { a.LaunchTemplate(name, nil, n.ID) }
	case user && (n.Kind == "iam-role" || n.Kind == "log-group"):
		return "a user", func() { a.TaskDefinition(name, nil, n.ID) }
	case len(n.Tags) > 0 && !n.Info.Attachment && !n.Info.Interface && n.State != graph.Deleting:
		return "a keep tag", func() { a.Tag(n.ID, kept) }
	}
	return "", nil
}

// checkGains fails for a write that began well after its resource, or a part of it, had gained a reason to stay.
func checkGains(t *testing.T, w *World, gains []gain) {
	for _, gained := range gains {
		grace := noticeWithin
		if gained.what == "data" {
			grace = -time.Second // it came before the run
		}
		for _, e := range w.Journal.Entries {
			takes := slices.ContainsFunc(e.Was, func(r *graph.Resource) bool { return r.Key == gained.key })
			if takes && e.Time.Sub(gained.at) > grace {
				t.Errorf("%s was written to %s after %s gained %s", e.Item.Title, e.Time.Sub(gained.at), gained.key.ID, gained.what)
			}
		}
	}
}

func disturbedRun(t *testing.T, w *World, plan *plan.Plan, r *rand.Rand) run.Receipt {
	if !plan.Runnable() {
		return run.ReceiptOf(plan)
	}
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	running, err := w.Start(ctx, plan)
	if drift := new(run.DriftError); errors.As(err, &drift) {
		return run.ReceiptOf(plan)
	} else if err != nil {
		t.Fatal(err)
	}
	stop := pick(r, []func(){func() {}, func() {}, running.Stop, abandon})
	defer time.AfterFunc(time.Duration(r.ExpFloat64()*float64(20*time.Second)), stop).Stop()
	receipt := running.Wait()
	told := len(receipt.Deleted) + len(receipt.AlreadyGone) + len(receipt.Skipped) + len(receipt.InFlight) + len(receipt.Failed)
	if told < len(plan.Items()) {
		t.Errorf("the receipt tells of %d resources, and the plan has %d", told, len(plan.Items()))
	}
	return receipt
}

func checkRun(t *testing.T, a *sim.Account, truth *graph.Graph, plan *plan.Plan, receipt run.Receipt, before, atEnd map[string]bool) {
	var planned []string
	for _, item := range plan.Items() {
		planned = append(planned, item.ID)
		if truth.Node(item.Key) != nil && truth.Node(item.Key).Kept != "" {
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
