package e2e

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// BenchmarkMany deletes very many of one kind, on the simulator's clock and under AWS's rate limits. It reports the time as a
// multiple of what the limit on the delete call allows, and the review's expected time as a multiple of the real one.
func BenchmarkMany(b *testing.B) {
	const count = 10_000
	doomed := sim.Tags{"stack": "old"}
	for _, c := range []struct {
		kind  string
		build func(a *sim.Account)
	}{
		{"volume", func(a *sim.Account) {
			for range count {
				a.Volume("", 1, doomed)
			}
		}},
		{"instance", func(a *sim.Account) {
			subnet := a.Subnet(a.VPC(nil), nil)
			for range count {
				a.Instance(subnet, doomed)
			}
		}},
		{"dns-record", func(a *sim.Account) {
			zone := a.Zone("old.example", "", doomed)
			for i := range count {
				a.Record(zone, fmt.Sprintf("h%d.old.example", i), "A", "192.0.2.1")
			}
		}},
	} {
		b.Run(c.kind, func(b *testing.B) {
			var took, expected time.Duration
			var writes int
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) {
					a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 1000, RateLimit: true})
					c.build(a)
					w := NewWorld(t, a.Config())
					plan := w.Plan(Tagged("stack=old").Allowing(graph.Data, graph.Breakage))
					if !w.Run(plan).Complete() {
						t.Error("the run is incomplete")
					}
					took, expected, writes = time.Since(a.Writes()[0].Time), plan.Expected(), len(a.Writes())
				})
			}
			info := kind.Named(c.kind).Info()
			floor := info.Wait.Seconds() + max(0, float64(count/max(1, info.Batch)-info.Burst))/info.Rate
			b.ReportMetric(took.Seconds(), "seconds")
			b.ReportMetric(floor, "seconds-allowed")
			b.ReportMetric(float64(writes), "writes")
			b.ReportMetric(expected.Seconds()/took.Seconds(), "expected/real")
		})
	}
}

// BenchmarkTeardown reports each incident's time on the simulator's clock, with
// 80 ms of latency and AWS's rate limits, as a multiple of AWS's own delays.
func BenchmarkTeardown(b *testing.B) {
	for _, incident := range incidents {
		b.Run(incident.name, func(b *testing.B) {
			var ratio float64
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) {
					a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 100, RateLimit: true})
					s := incident.build(a)
					NewWorld(t, a.Config()).Remove(incident.order)
					ratio = time.Since(a.Writes()[0].Time).Seconds() / s.Floor.Seconds()
				})
			}
			b.ReportMetric(ratio, "x-floor")
		})
	}
}

// BenchmarkScan reports, on the simulator's clock, how many round trips deep a scan of the demo is with its vetting and metrics,
// and what a narrow look saves.
func BenchmarkScan(b *testing.B) {
	const latency = time.Second
	var depth, calls, narrow float64
	for b.Loop() {
		onFakeClock(b, func(t *testing.T) {
			a := sim.DemoWith(sim.Options{Latency: latency, PageSize: 1000})
			w, began := NewWorld(t, a.Config()), time.Now()
			listener := w.Find(listed(w), "HTTP:80 on lab-alb")
			depth, calls = float64(time.Since(began)/latency), float64(len(a.Calls()))
			if _, _, err := w.Session.ScanAround(t.Context(), aws.Around{Refs: []string{listener.ID}}); err != nil {
				t.Fatal(err)
			}
			narrow = float64(len(a.Calls())) - calls
		})
	}
	b.ReportMetric(depth, "round-trips")
	b.ReportMetric(calls, "calls/scan")
	b.ReportMetric(narrow, "calls/narrow-look")
}

// onFakeClock lends a benchmark the fake clock, which only a test can have.
func onFakeClock(b *testing.B, f func(*testing.T)) {
	tests := []testing.InternalTest{{Name: "Clock", F: func(t *testing.T) { synctest.Test(t, f) }}}
	if !testing.RunTests(func(_, _ string) (bool, error) { return true, nil }, tests) {
		b.FailNow()
	}
}
