package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/cli/store"
)

// BenchmarkYearOfJournals runs each command on 365 nightly runs that each deleted 300 roles, and on the last of them alone.
// It reports both times, which include the program's start, and the most heap that the year adds. The undos stop at their review.
func BenchmarkYearOfJournals(b *testing.B) {
	const nights = 365
	defer debug.SetGCPercent(debug.SetGCPercent(40)) // as the program does
	start := timeToStart(b)
	for _, year := range []struct {
		name           string
		rename, refuse bool
	}{{"new names", true, false}, {"the same names", false, false}, {"a failure each night", true, true}} {
		b.Run(year.name, func(b *testing.B) {
			journal := nightlyJournal(b, year.refuse)
			isolate(b)
			one, all := b.TempDir(), b.TempDir()
			writeNights(b, one, journal, 1, year.rename)
			newest := writeNights(b, all, journal, nights, year.rename)
			for _, c := range []struct {
				name string
				do   func(*testing.B)
			}{
				{"journal", command(0, "journal")},
				{"journal -o json", command(0, "journal", "-o", "json")},
				{"journal RUN", command(0, "journal", newest)},
				{"undo last", command(exitUsage, "undo", "last")},
				{"undo RUN", command(exitUsage, "undo", newest)},
				{"undo RUN ID", command(exitUsage, "undo", newest, "job-0-7")},
				{"the explorer's past runs", listPastRuns},
				{"recent deletes", func(*testing.B) { store.Departed(time.Now().Add(-lingering)) }},
			} {
				if c.name != "journal -o json" || year.name == "new names" { // it prints every line, so it is slow in any year
					b.Run(c.name, func(b *testing.B) { compareFolders(b, start, one, all, c.do) })
				}
			}
		})
	}
}

// nightlyJournal makes a real run on the simulator's clock, and returns its journal. If refuse is set, one of its deletes fails.
func nightlyJournal(b *testing.B, refuse bool) (journal string) {
	record := func(t *testing.T) {
		inDemo(t, func(sh *shell) {
			sh.account = sim.New(sim.Options{})
			tags := sim.Tags{"team": "ci"}
			for i := range 12 {
				tags[fmt.Sprint("pipeline/label-", i)] = "a value of the length that pipelines write"
			}
			for i := range 300 {
				sh.account.Role(fmt.Sprint("job-0-", i), tags)
			}
			code := 0
			if refuse {
				sh.account.KeyPair("stuck", tags)
				sh.account.Deny("ec2:DeleteKeyPair")
				code = exitFailed
			}
			sh.want(code, "Deleted 300", "delete", "--tag", "team=ci", confirm)
			journal = sh.read(sh.lastJournal())
		})
	}
	// Only a test can have a simulated clock.
	if !testing.RunTests(func(_, _ string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "Night", F: record}}) {
		b.FailNow()
	}
	return journal
}

// writeNights copies a journal into a state folder, once for each night up to an hour ago. It returns the name of the newest.
func writeNights(b *testing.B, state, journal string, nights int, rename bool) (newest string) {
	b.Setenv("XDG_STATE_HOME", state)
	if err := os.MkdirAll(store.JournalFolder(), 0o700); err != nil {
		b.Fatal(err)
	}
	for ago := nights - 1; ago >= 0; ago-- {
		began := time.Now().UTC().Add(-time.Hour).AddDate(0, 0, -ago).Truncate(time.Hour)
		text := strings.ReplaceAll(journal, `"time":"2000-01-01T00`, `"time":"`+began.Format("2006-01-02T15"))
		if rename {
			text = strings.ReplaceAll(text, "job-0-", fmt.Sprintf("job-%d-", ago))
		}
		newest = began.Format("20060102-150405") + "-1"
		if err := os.WriteFile(filepath.Join(store.JournalFolder(), newest+".jsonl"), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return newest
}

func emptyAccount() aws.Options { return aws.Options{Config: new(sim.New(sim.Options{}).Config())} }

func command(code int, args ...string) func(*testing.B) {
	return func(b *testing.B) {
		var said output
		a := &app{in: strings.NewReader(""), out: io.Discard, errOut: &said, account: emptyAccount()}
		got := a.run(b.Context(), args)
		if got != code || code == exitUsage && !strings.Contains(said.b.String(), "restore role job-0-") {
			b.Fatalf("unsnarl %s: exit %d\n%s", strings.Join(args, " "), got, said.b.String())
		}
	}
}

func listPastRuns(b *testing.B) {
	session, err := aws.Open(b.Context(), emptyAccount())
	if err != nil {
		b.Fatal(err)
	}
	if runs, err := (&live{Session: session}).PastRuns(b.Context()); err != nil || len(runs) == 0 {
		b.Fatalf("%d runs: %v", len(runs), err)
	}
}

// timeToStart is the least time in which this program sets up its packages and exits.
func timeToStart(b *testing.B) time.Duration {
	program, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	var took []time.Duration
	for range 5 {
		began := time.Now()
		if err := exec.CommandContext(b.Context(), program, "-test.run=^$").Run(); err != nil {
			b.Fatal(err)
		}
		took = append(took, time.Since(began))
	}
	return slices.Min(took)
}

func compareFolders(b *testing.B, start time.Duration, one, all string, do func(*testing.B)) {
	took := map[string]time.Duration{}
	for b.Loop() {
		for _, state := range []string{one, all} {
			b.Setenv("XDG_STATE_HOME", state)
			began := time.Now()
			do(b)
			took[state] += start + time.Since(began)
		}
	}
	b.ReportMetric(start.Seconds()*1000, "ms/start")
	b.ReportMetric(took[one].Seconds()*1000/float64(b.N), "ms/one-run")
	b.ReportMetric(took[all].Seconds()*1000/float64(b.N), "ms/year")
	b.ReportMetric(float64(took[all])/float64(took[one]), "x-one-run")
	b.ReportMetric(float64(peakHeap(func() { do(b) }))/1e6, "MB-heap")
}

// peakHeap returns the most bytes by which the heap grew, garbage included, while do ran.
func peakHeap(do func()) (peak uint64) {
	runtime.GC()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	before := heap[0].Value.Uint64()
	peak = before
	done := make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
		}
		metrics.Read(heap)
		peak = max(peak, heap[0].Value.Uint64())
	}
	return peak - before
}
