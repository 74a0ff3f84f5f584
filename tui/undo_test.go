package tui

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// journalled is a backend that keeps its journals in memory.
type journalled struct {
	*aws.Session
	mu    sync.Mutex
	runs  []graph.PastRun
	plans []*graph.Plan
}

func (j *journalled) Start(ctx context.Context, plan *graph.Plan) (*graph.Run, error) {
	j.mu.Lock()
	j.runs = append(j.runs, graph.PastRun{Name: fmt.Sprint(len(j.runs)), Account: plan.Account, Undoes: plan.Undoes})
	j.plans = append(j.plans, plan)
	j.mu.Unlock()
	return graph.Runner{Cloud: j.Session, Journal: j}.Start(ctx, plan)
}

func (j *journalled) Record(e graph.Entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	last := &j.runs[len(j.runs)-1]
	last.Entries = append(last.Entries, e)
	return nil
}

func (j *journalled) PastRuns(context.Context) ([]PastRun, error) {
	return []PastRun{{Name: "0", Time: time.Now(), Summary: "the first run"}}, nil
}

func (j *journalled) RunOf(plan *graph.Plan) string { return fmt.Sprint(slices.Index(j.plans, plan)) }

func (j *journalled) PlanUndo(ctx context.Context, name string) (*graph.Plan, error) {
	at := slices.IndexFunc(j.runs, func(run graph.PastRun) bool { return run.Name == name })
	return graph.PlanUndo(ctx, j.Session, graph.Settings{}, j.runs[at], j.runs)
}

func exploreWithJournal(t *testing.T, account *sim.Account) *explorer {
	session, err := aws.Open(t.Context(), aws.Options{Config: new(account.Config())})
	if err != nil {
		t.Fatal(err)
	}
	e := start(t, Options{Backend: &journalled{Session: session}})
	e.rest()
	return e
}

// census counts what the account has of each kind.
func census(account *sim.Account) map[string]int {
	counts := map[string]int{}
	for id := range account.Alive() {
		counts[account.Kind(id)]++
	}
	return counts
}

func TestAStackIsUndoneFromItsReceipt(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		sim.ListenerInUse(account, "lab")
		before := census(account)
		e := exploreWithJournal(t, account)
		e.goTo("stack=lab")
		e.ask("d")
		e.consent("] data")
		e.sees("for good", "can be undone")
		e.confirm()
		e.rest()
		e.ask("U")
		e.sees("Review: undo")
		e.confirm()
		e.rest()
		e.sees("Restored")
		after := census(account)
		for _, kind := range []string{"load-balancer", "target-group", "security-group", "iam-role", "ecs-cluster", "log-group"} {
			if after[kind] != before[kind] {
				t.Errorf("there were %d of %s, and are %d", before[kind], kind, after[kind])
			}
		}
		e.press("esc")
		e.rest()
		e.goTo("stack=lab")
	})
}

func TestARowIsParkedAndWokenFromThePastRuns(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		instance := account.Instance(account.Subnet(account.VPC(nil), nil), sim.Tags{"Name": "trainer"})
		e := exploreWithJournal(t, account)
		e.find(instance)
		e.press("P")
		e.ask("enter")
		e.sees("switch off instance trainer")
		e.confirm()
		e.rest()
		e.press("esc 1")
		e.rest()
		e.sees("Parked")
		e.press("U")
		e.rest()
		e.ask("enter")
		e.sees("wake instance trainer")
		e.confirm()
		e.rest()
		e.press("esc 1")
		e.rest()
		e.lacks("Parked")
	})
}
