package report

import (
	"context"
	"fmt"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// quietFor is how long a wait shows no progress, so that a quick one does not flicker.
const quietFor = time.Second

// Wait follows some reads that may take long.
type Wait struct {
	Began  time.Time
	reads  *graph.ReadCount
	before int // the reads that were made for an earlier wait
}

// StartWait returns the context to read with.
func StartWait(ctx context.Context) (context.Context, Wait) {
	ctx, reads := graph.CountingReads(ctx)
	return ctx, Wait{Began: time.Now(), reads: reads}
}

// Next returns a wait for the reads that the same context makes from now on.
func (w Wait) Next() Wait {
	done, _ := w.reads.Now()
	return Wait{Began: time.Now(), reads: w.reads, before: done}
}

// Reads returns the counts so far. The total can grow.
func (w Wait) Reads() (done, total int) {
	done, total = w.reads.Now()
	return done - w.before, total - w.before
}

// Progress says how far the reads have come: "120/300 reads, 12 s". It is empty for the first second.
func (w Wait) Progress() string {
	sofar := time.Since(w.Began)
	if sofar < quietFor {
		return ""
	}
	// A long listing can go on after all the counted reads are done, and "300/300" would look like a hang.
	if done, total := w.Reads(); done < total {
		return fmt.Sprintf("%d/%d reads, %s", done, total, clock(sofar))
	}
	return clock(sofar)
}

// Elapsed puts a review's estimate beside the time since it was confirmed: "1 min 10 s of about 5 min".
func Elapsed(p *plan.Plan, confirmed time.Time) string {
	switch sofar, expected := time.Since(confirmed), p.Expected(); {
	case expected < text.Moment:
		return clock(sofar)
	case p.MayTakeLonger:
		return clock(sofar) + " of " + text.Span(expected) + " or more"
	case sofar > expected:
		return clock(sofar) + " (expected " + text.Span(expected) + ")"
	default:
		return clock(sofar) + " of " + text.About(expected)
	}
}

// clock writes a span to the second, so that a line of progress never stands still.
func clock(d time.Duration) string {
	seconds := int(d.Round(time.Second).Seconds())
	if seconds < 60 {
		return fmt.Sprintf("%d s", seconds)
	}
	return fmt.Sprintf("%d min %02d s", seconds/60, seconds%60)
}
