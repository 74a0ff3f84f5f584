package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// simulated is a Backend on the simulator, through the real SDK clients. It keeps its journals in memory.
// Its deletes do not retry, so a refusal from AWS fails them.
type simulated struct {
	*aws.Session
	mu    sync.Mutex
	runs  []run.PastRun
	plans []*plan.Plan
	bills []*graph.Bill
}

func (s *simulated) Start(ctx context.Context, job run.Job) (*run.Run, error) {
	plan := job.Plan
	s.mu.Lock()
	s.runs = append(s.runs, run.PastRun{Name: fmt.Sprint(len(s.runs)), Account: plan.Account, Undoes: plan.Undoes, Plan: plan})
	s.plans = append(s.plans, plan)
	s.mu.Unlock()
	return run.Runner{Cloud: s.Session, Journal: s, NoRetry: plan.Undoes == ""}.Start(ctx, job)
}

func (s *simulated) Record(e run.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := &s.runs[len(s.runs)-1]
	last.Entries = append(last.Entries, e)
	return nil
}

func (s *simulated) PastRuns(context.Context) ([]PastRun, error) {
	return []PastRun{{Name: "0", Time: time.Now(), Title: "the first run"}}, nil
}

func (s *simulated) RunOf(plan *plan.Plan) string { return fmt.Sprint(slices.Index(s.plans, plan)) }

func (s *simulated) PlanUndo(ctx context.Context, name string) (run.Job, error) {
	at := slices.IndexFunc(s.runs, func(run run.PastRun) bool { return run.Name == name })
	return run.PlanUndo(ctx, s.Session, graph.Settings{}, s.runs[at], s.runs)
}

// scenario runs a test on an empty simulated account.
func scenario(t *testing.T, test func(*testing.T, *sim.Account)) {
	synctest.Test(t, func(t *testing.T) { test(t, sim.New(sim.Options{PageSize: 50})) })
}

func connect(t *testing.T, account *sim.Account, opts aws.Options) Backend {
	t.Helper()
	cfg := account.Config()
	opts.Config = &cfg
	session, err := aws.Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return &simulated{Session: session}
}

// explore opens the explorer on an account, and waits for its scan.
func explore(t *testing.T, account *sim.Account, opts Options) *explorer {
	t.Helper()
	if opts.Backend == nil {
		opts.Backend = connect(t, account, aws.Options{})
	}
	e := start(t, opts)
	if e.rest(); e.err != nil {
		t.Fatal(e.err)
	}
	return e
}

// removed checks that exactly some ids have gone from an account, with no refusal.
func removed(t *testing.T, account *sim.Account, before map[string]bool, ids ...string) {
	t.Helper()
	gone, alive := maps.Clone(before), account.Alive()
	maps.DeleteFunc(gone, func(id string, _ bool) bool { return alive[id] })
	slices.Sort(ids)
	if got := slices.Sorted(maps.Keys(gone)); !slices.Equal(got, ids) {
		t.Errorf("gone: %q\nwant: %q", got, ids)
	}
	if refusals := account.Refusals(); len(refusals) > 0 {
		t.Errorf("AWS refused: %+v", refusals)
	}
}

func doomed(s sim.Scenario) []string { return slices.Collect(maps.Keys(s.Doomed)) }

func untouched(t *testing.T, account *sim.Account) {
	t.Helper()
	if writes := account.Writes(); len(writes) > 0 {
		t.Errorf("there were writes: %+v", writes)
	}
}
