package e2e

import (
	"maps"
	"testing"
	"testing/synctest"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// onDemo runs a test on the demo's account at AWS's own pace, and fails it if AWS refuses a write.
func onDemo(t *testing.T, test func(t *testing.T, a *sim.Account, w *World)) {
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{PageSize: 50})
		test(t, a, NewWorld(t, a.Config()))
		for _, refused := range a.Refusals() {
			t.Errorf("AWS refused %s on %s: %s", refused.Name, refused.ID, refused.Code)
		}
	})
}

// goneSince counts, by kind, what the account has lost.
func goneSince(a *sim.Account, before map[string]bool) map[string]int {
	gone, after := map[string]int{}, a.Alive()
	for id := range before {
		if !after[id] {
			gone[a.Kind(id)]++
		}
	}
	return gone
}

func TestTheDemosServerlessAppGoesAndItsSettingsComeBack(t *testing.T) {
	t.Parallel()
	onDemo(t, func(t *testing.T, a *sim.Account, w *World) {
		g, before := w.Scan(), a.Alive()
		w.WantUsed(w.Find(g, "orders-api", "lambda-function"), "HTTP API orders")
		w.WantUsed(w.Find(g, "orders-placed"), "function orders-fulfil")
		w.WantHeld(w.Plan(Tagged("stack=orders")), graph.Breakage, "schedule orders-nightly-report")

		run, receipt := w.Record(w.Plan(Tagged("stack=orders").WithSweep().Allowing(graph.Data)), w.Run)
		want := map[string]int{"http-api": 1, "lambda-function": 3, "log-group": 3, "iam-role": 4, "sqs-queue": 1,
			"event-rule": 1, "event-target": 1, "schedule": 1, "db-instance": 1, "s3-bucket": 2}
		gone := goneSince(a, before)
		if !receipt.Complete() || !maps.Equal(gone, want) {
			t.Fatalf("gone: %v, want %v; failed %v", gone, want, receipt.Failed)
		}
		undone := w.Undo(run)
		WantAlive(t, a, true, "orders-every-minute", "orders-scheduler")
		if len(undone.Failed) > 0 || len(g.Find("orders-placed")) != len(w.Scan().Find("orders-placed")) {
			t.Errorf("the undo failed: %v", undone.Failed)
		}
	})
}

func TestTheDemosRuleAndScheduleComeBackAndPark(t *testing.T) {
	t.Parallel()
	onDemo(t, func(t *testing.T, a *sim.Account, w *World) {
		w.RoundTrip(IDs("orders-every-minute", "orders-nightly-report"))
		w.ParkAndWake(IDs("orders-every-minute", "orders-nightly-report"), func(g *graph.Graph) {
			for _, name := range []string{"orders-every-minute", "orders-nightly-report"} {
				starts := w.Find(g, name).Starts
				if starts != "" {
					t.Errorf("%s is parked, and %s", name, starts)
				}
			}
		})
	})
}

func TestTheDemosStaticSiteGoes(t *testing.T) {
	t.Parallel()
	onDemo(t, func(t *testing.T, a *sim.Account, w *World) {
		before := a.Alive()
		w.WantHeld(w.Plan(IDs("s3://spring-sale-site").Allowing(graph.Data)), graph.Breakage, "distribution spring-sale.example.com")
		w.Remove(Tagged("stack=spring-sale").WithSweep().Allowing(graph.Data))
		want := map[string]int{"cloudfront-distribution": 1, "origin-access-control": 1, "s3-bucket": 1, "certificate": 1, "dns-record": 3}
		gone := goneSince(a, before)
		if !maps.Equal(gone, want) {
			t.Errorf("gone: %v, want %v", gone, want)
		}
	})
}

func TestTheDemoConforms(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{})
		w := NewWorld(t, a.Config())
		g := w.Scan()
		w.Conform(g)
		listed := map[string]bool{}
		for _, n := range g.Nodes {
			if listed[n.ID] = true; !a.Alive()[n.ID] && n.Kind != graph.Unsupported {
				t.Errorf("%s is listed, and does not exist", n.Title())
			}
		}
		for id := range a.Alive() {
			if !listed[id] {
				t.Errorf("%s %s exists, and is not listed", a.Kind(id), id)
			}
		}
		if len(a.Writes()) > 0 {
			t.Errorf("a scan wrote: %v", a.Writes())
		}
	})
}
