package aws_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// modelledKinds are the kinds that moto lacks, tested instead with replies built from the API model.
var modelledKinds = map[string]bool{}

// modelled adds to modelledKinds. Call it from a declaration: var _ = modelled("kind").
func modelled(kinds ...string) bool {
	for _, kind := range kinds {
		modelledKinds[kind] = true
	}
	return true
}

// world is the product pointed at one account. In-use retries are off, so a missing link fails a test.
type world struct {
	t        *testing.T
	session  *aws.Session
	settings graph.Settings
	journal  memoryJournal
	retry    bool
	// deleted, if it is set, is told of each resource that a run deletes.
	deleted func(graph.Item)
	// instead, if it is set, carries out the orders that must go through whole.
	instead func(order) graph.Receipt
}

func newWorld(t *testing.T, cfg sdk.Config, change ...func(*aws.Options)) *world {
	t.Helper()
	cfg.APIOptions = append(slices.Clip(cfg.APIOptions), holdToPolicy(t))
	opts := aws.Options{Config: &cfg}
	for _, c := range change {
		c(&opts)
	}
	return &world{t: t, session: must(aws.Open(t.Context(), opts))(t)}
}

// simulate runs a test on an empty simulated account, on a clock that jumps over
// every wait, and fails it if AWS refuses any write.
func simulate(t *testing.T, test func(t *testing.T, a *sim.Account, w *world)) {
	t.Helper()
	simulateRefusals(t, func(t *testing.T, a *sim.Account, w *world) {
		test(t, a, w)
		for _, refused := range a.Refusals() {
			t.Errorf("AWS refused %s on %s: %s", refused.Name, refused.ID, refused.Code)
		}
	})
}

// simulateRefusals is simulate for a test that expects some.
func simulateRefusals(t *testing.T, test func(t *testing.T, a *sim.Account, w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{})
		test(t, a, newWorld(t, a.Config()))
	})
}

// must unwraps a result: must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type memoryJournal struct {
	mu      sync.Mutex
	entries []graph.Entry
	fail    error
}

func (j *memoryJournal) Record(e graph.Entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, e)
	return j.fail
}

func (w *world) scan() *graph.Graph {
	w.t.Helper()
	return graph.Build(must(w.session.Scan(w.t.Context(), nil))(w.t), w.settings)
}

// find returns the one resource that an id, ARN or name means.
func (w *world) find(g *graph.Graph, ref string, kinds ...string) *graph.Node {
	w.t.Helper()
	found := g.Find(ref, kinds...)
	if len(found) != 1 {
		w.t.Fatalf("%s names %d resources, want 1; gaps: %v", ref, len(found), g.Inventory.Gaps)
	}
	return found[0]
}

// order is a command line's worth of choices.
type order struct {
	graph.Selection
	Subtree  bool
	Allow    []graph.Consent
	Snapshot *bool
}

func ids(refs ...string) order    { return order{Selection: graph.Selection{Refs: refs}} }
func tagged(tags ...string) order { return order{Selection: graph.Selection{Tags: tags}} }
func ownedBy(name string) order   { return order{Selection: graph.Selection{Owner: name}} }

func (o order) subtree() order                        { o.Subtree = true; return o }
func (o order) allow(consents ...graph.Consent) order { o.Allow = consents; return o }

// plan scans and plans.
func (w *world) plan(o order) *graph.Plan {
	w.t.Helper()
	_, plan := w.planIn(w.scan(), o)
	return plan
}

func (w *world) planIn(g *graph.Graph, o order) (*graph.Graph, *graph.Plan) {
	w.t.Helper()
	req := must(g.Select(o.Selection))(w.t).Request()
	req.Subtree, req.Allow, req.Snapshot = o.Subtree, o.Allow, o.Snapshot
	g, plan, err := g.Prepare(w.t.Context(), w.session, req)
	if err != nil {
		w.t.Fatal(err)
	}
	return g, plan
}

func (w *world) start(ctx context.Context, plan *graph.Plan) (*graph.Run, error) {
	return graph.Runner{Cloud: w.session, Journal: &w.journal, Settings: w.settings, NoRetry: !w.retry}.Start(ctx, plan)
}

// run carries out a plan, whatever comes of it.
func (w *world) run(plan *graph.Plan) graph.Receipt {
	w.t.Helper()
	if !plan.Runnable() {
		w.t.Fatalf("the plan deletes nothing; held back:\n%s", holds(plan))
	}
	receipt := must(w.start(w.t.Context(), plan))(w.t).Wait()
	for _, item := range receipt.Deleted {
		if w.deleted != nil {
			w.deleted(item)
		}
	}
	return receipt
}

// remove plans and runs an order, which must go through whole.
func (w *world) remove(o order) graph.Receipt {
	w.t.Helper()
	var receipt graph.Receipt
	if w.instead != nil {
		receipt = w.instead(o)
	} else {
		receipt = w.run(w.plan(o))
	}
	for _, left := range slices.Concat(receipt.Failed, receipt.InFlight, receipt.CameBack, receipt.Skipped) {
		w.t.Errorf("%s is left: %s", left.Title, left.Reason)
	}
	if !receipt.Complete() {
		w.t.Fatalf("the run is incomplete; kept %v, unsupported %v, gaps %v", receipt.Kept, receipt.Unsupported, receipt.Gaps)
	}
	return receipt
}

// wantHeld checks that a plan deletes nothing, for want of a consent ("" for none) and for a reason that holds some words.
func (w *world) wantHeld(plan *graph.Plan, consent graph.Consent, words string) {
	w.t.Helper()
	if plan.Runnable() || !slices.ContainsFunc(plan.Held, func(h graph.Hold) bool { return h.Consent == consent && strings.Contains(h.Title+": "+h.Reason, words) }) {
		w.t.Errorf("want the plan held for [%s] %q; runnable %t, held back:\n%s", consent, words, plan.Runnable(), holds(plan))
	}
}

func holds(plan *graph.Plan) string {
	var lines []string
	for _, h := range plan.Held {
		lines = append(lines, "  "+h.Title+": "+h.Reason+" ["+string(h.Consent)+"]")
	}
	return strings.Join(lines, "\n")
}

// wantBlocked checks that a resource is blocked, and that its explanation holds some words.
func (w *world) wantBlocked(n *graph.Node, words string) {
	w.t.Helper()
	if why := explanation(n); n.State != graph.Blocked || !strings.Contains(why, words) {
		w.t.Errorf("%s is %s, want blocked by %q; its causes:\n%s", n.Title(), n.State, words, why)
	}
}

func explanation(n *graph.Node) string {
	causes, _ := n.Causes(100)
	var lines []string
	for _, c := range causes {
		lines = append(lines, c.Sentence)
	}
	return strings.Join(lines, "\n")
}
