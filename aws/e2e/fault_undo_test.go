package e2e

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// upsetter throws faults at the runs of one test.
type upsetter struct {
	*World
	a *sim.Account
	r *rand.Rand

	writesLeft, linesLeft atomic.Int64 // until the run is killed, and until its journal tears
	kill                  atomic.Pointer[context.CancelFunc]
}

func newUpsetter(t *testing.T, a *sim.Account, r *rand.Rand) *upsetter {
	u := &upsetter{World: NewWorld(t, a.Config()), a: a, r: r}
	u.Retry = true
	a.OnCall(func(call sim.Call) {
		if kill := u.kill.Load(); kill != nil && call.Applied && u.writesLeft.Add(-1) == 0 {
			u.linesLeft.Store(0) // a killed process writes no further line
			(*kill)()
		}
	})
	u.Journal.Loses = func() bool { return u.kill.Load() != nil && u.linesLeft.Add(-1) < 0 }
	return u
}

// run carries out a plan under the fault test's faults. It is killed at a random time, or between two calls that may be of one
// step, or its journal tears.
func (u *upsetter) run(plan *plan.Plan) run.Receipt {
	a, r := u.a, u.r
	a.SetChaos(sim.Chaos{Seed: r.Uint64(), Throttle: 0.15 * r.Float64(), ServerError: 0.15 * r.Float64(),
		LostReply: 0.3 * r.Float64(), StaleRead: 0.5 * r.Float64(), Deny: pick(r, []float64{0, 0, 0.01})})
	defer time.Sleep(time.Hour) // what AWS has accepted, it finishes
	defer a.SetChaos(sim.Chaos{})
	const never = math.MaxInt32
	lasts, some := 24*time.Hour, 1+r.Int64N(int64(2*len(plan.Steps)))
	u.writesLeft.Store(never)
	u.linesLeft.Store(never)
	switch r.IntN(3) {
	case 0:
		lasts = time.Duration(r.ExpFloat64() * float64(time.Minute))
	case 1:
		u.writesLeft.Store(some)
	default:
		u.linesLeft.Store(some)
	}
	ctx, kill := context.WithTimeout(u.T.Context(), lasts)
	defer kill()
	u.kill.Store(&kill)
	defer u.kill.Store(nil)
	running, err := u.Start(ctx, plan)
	if err != nil {
		return run.Receipt{} // its first look failed, and it wrote nothing
	}
	return running.Wait()
}

// watchGuards fails the test at the first write after which a listener, a role or a network is more open than it was built.
func (u *upsetter) watchGuards() {
	var told atomic.Bool
	u.a.OnCall(func(call sim.Call) {
		if !call.Applied {
			return
		}
		if open := slices.Concat(u.a.Unguarded(), u.a.MoreOpen(), u.a.Exposed()); len(open) > 0 && !told.Swap(true) {
			u.T.Errorf("after %s, these are more open than they were: %v", call.Name, open)
		}
	})
}

// undo upsets one undo of a run. The next, without faults, must finish the job, and find as it was all that the review promised.
func (u *upsetter) undo(name string, reviewed *plan.Plan) {
	u.T.Helper()
	u.watchGuards()
	if plan := u.PlanUndo(name); len(plan.Steps) > 0 {
		u.Record(plan, u.run)
		u.Runs[len(u.Runs)-1].Killed = true
	}
	receipt := u.Undo(name)
	wantNothingLeft(u.T, receipt)
	for _, back := range receipt.Restored {
		promised := func(s plan.Step) bool { return s.Key == back.Key && s.Reversal == graph.Undoable }
		if back.Lacks != "" && slices.ContainsFunc(reviewed.Steps, promised) {
			u.T.Errorf("%s was promised whole, and lacks %s", back.Title, back.Lacks)
		}
	}
}

func TestFaultsInAnUndo(t *testing.T) {
	t.Parallel()
	eachSeed(t, *seeds/4, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		u := newUpsetter(t, a, r)
		before := u.Scan()
		_, plan := u.PlanIn(before, randomOrder(r, before))
		if !plan.Runnable() {
			return
		}
		name, _ := u.Record(plan, u.run)
		u.undo(name, plan)
		wantBack(t, u.World, before, plan)
	})
}

// switches writes, for each resource, all that a park changes.
func switches(w *World) map[graph.Key]string {
	all := map[graph.Key]string{}
	for _, n := range w.Scan().Nodes {
		if !madeByAWS(n) {
			all[n.Key] = fmt.Sprint(n.Title(), ": running ", n.Running, ", starts ", n.Starts, ", ", n.Facts["size"], n.Tags)
		}
	}
	return all
}

func TestFaultsInAParkAndItsWake(t *testing.T) {
	t.Parallel()
	eachSeed(t, *seeds/4, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		a.Database("orders", "db.t3.micro", 20, sim.Tags{"stack": "a"})
		u := newUpsetter(t, a, r)
		time.Sleep(time.Hour) // what was on its way out goes
		g, before := u.Scan(), switches(u.World)
		_, p := u.PlanIn(g, randomOrder(r, g).Parking(14))
		if !p.Runnable() {
			return
		}
		name, _ := u.Record(p, u.run)
		planned := val.Map(p.Steps, func(s plan.Step) graph.Key { return s.Key })
		parked := switches(u.World)
		for key, was := range before {
			if parked[key] == "" || parked[key] != was && (!slices.Contains(planned, key) || g.Node(key).Kept != "") {
				t.Errorf("the park made %q of %s", parked[key], was)
			}
		}
		u.undo(name, p)
		time.Sleep(time.Hour)
		after := switches(u.World)
		for key, was := range before {
			if after[key] != was {
				t.Errorf("before the park: %s\nafter the wake: %s", was, after[key])
			}
		}
	})
}
