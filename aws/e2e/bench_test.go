package e2e

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// paced makes an account with AWS's rate limits, and a typical latency.
func paced(pageSize int) *sim.Account {
	return sim.New(sim.Options{Latency: graph.RoundTrip, PageSize: pageSize, RateLimit: true})
}

// multitude is a kind of which a plan can have very many.
type multitude struct {
	kind            string
	count, pageSize int
	// perSecond is how many AWS's limits let through, with one read of the tags and one delete each. burst go at once.
	perSecond, burst float64
	build            func(a *sim.Account, count int)
}

var oldStack = sim.Tags{"stack": "old"}

var multitudes = []multitude{
	{"log-group", 10_000, 50, 5, 10, func(a *sim.Account, count int) {
		for i := range count {
			a.LogGroup(fmt.Sprintf("/app/g%05d", i), oldStack)
		}
	}},
	{"sqs-queue", 10_000, 1000, 30, 30, func(a *sim.Account, count int) {
		for i := range count {
			a.Queue(fmt.Sprintf("q%05d", i), "", oldStack)
		}
	}},
	// A record has no tags. Its read is a 300th of a page and its delete a 100th of a call, under one limit of 10 a second.
	{"dns-record", 10_000, 300, 750, 3750, func(a *sim.Account, count int) {
		zone := a.Zone("old.example", "", oldStack)
		for i := range count {
			a.Record(zone, fmt.Sprintf("h%05d.old.example", i), "A", "192.0.2.1")
		}
	}},
	{"volume", 10_000, 1000, 5, 50, func(a *sim.Account, count int) {
		for range count {
			a.Volume("", 1, oldStack)
		}
	}},
	// Its two protection flags take a call each, and stand for the read of the tags.
	{"instance", 1000, 1000, 5, 25, func(a *sim.Account, count int) {
		subnet := a.Subnet(a.VPC(nil), nil)
		for range count {
			a.Instance(subnet, oldStack)
		}
	}},
}

// timing is how long the parts of one delete took.
type timing struct {
	review, firstWrite, run time.Duration // the last two are from the confirmation
	expected                time.Duration
}

func timeDelete(t *testing.T, a *sim.Account, o Order) timing {
	w, began := NewWorld(t, a.Config()), time.Now()
	plan := w.Plan(o)
	confirmed := time.Now()
	if receipt := w.Run(plan); !receipt.Complete() {
		t.Fatalf("the run is incomplete: %v", slices.Concat(receipt.Failed, receipt.Skipped)[:1])
	}
	return timing{confirmed.Sub(began), a.Writes()[0].Time.Sub(confirmed), time.Since(confirmed), plan.Expected()}
}

func (took timing) report(b *testing.B) {
	b.ReportMetric(took.review.Seconds(), "s-review")
	b.ReportMetric(took.firstWrite.Seconds(), "s-to-first-write")
	b.ReportMetric(took.run.Seconds(), "s-run")
	b.ReportMetric(took.expected.Seconds()/took.run.Seconds(), "expected/real")
}

// BenchmarkMany deletes very many of one kind, on the simulator's clock and under AWS's rate limits.
func BenchmarkMany(b *testing.B) {
	for _, m := range multitudes {
		b.Run(m.kind, func(b *testing.B) {
			var took timing
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) {
					a := paced(m.pageSize)
					m.build(a, m.count)
					took = timeDelete(t, a, oldAndFull)
				})
			}
			took.report(b)
			b.ReportMetric(kind.Named(m.kind).Info().Wait.Seconds()+(float64(m.count)-m.burst)/m.perSecond, "s-allowed")
		})
	}
}

// BenchmarkFullBucket empties and deletes a bucket of 100,000 object versions.
func BenchmarkFullBucket(b *testing.B) {
	var took timing
	for b.Loop() {
		onFakeClock(b, func(t *testing.T) {
			a := paced(1000)
			a.Bucket("clicks", 100_000, oldStack)
			took = timeDelete(t, a, Tagged("stack=old").Allowing(graph.Data))
		})
	}
	took.report(b)
}

// BenchmarkOneAmongMany counts the calls of an unattended delete of one resource, among 10 others and in a crowd.
func BenchmarkOneAmongMany(b *testing.B) {
	for _, c := range crowds {
		b.Run(c.name, func(b *testing.B) {
			var few, many int
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) { few, many = c.calls(t, 10), c.calls(t, c.size) })
			}
			b.ReportMetric(float64(few), "calls/among-10")
			b.ReportMetric(float64(many), fmt.Sprint("calls/among-", c.size))
		})
	}
}

// BenchmarkTeardown reports each incident's time on the simulator's clock, with
// 80 ms of latency and AWS's rate limits, as a multiple of AWS's own delays.
func BenchmarkTeardown(b *testing.B) {
	for _, incident := range incidents {
		b.Run(incident.name, func(b *testing.B) {
			var took timing
			var floor time.Duration
			for b.Loop() {
				onFakeClock(b, func(t *testing.T) {
					a := paced(100)
					floor = incident.build(a).Floor
					took = timeDelete(t, a, incident.order)
				})
			}
			took.report(b)
			b.ReportMetric(floor.Seconds(), "s-floor")
			b.ReportMetric((took.review+took.run).Seconds()/floor.Seconds(), "x-floor-from-start")
			b.ReportMetric((took.run-took.firstWrite).Seconds()/floor.Seconds(), "x-floor-from-first-write")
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
