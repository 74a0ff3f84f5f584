package graph

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// write makes one call. A refusal that the graph did not predict leads to a new
// look: if that names a holder the step fails at once, and otherwise the call
// is retried for a bounded time, since AWS's view may only lag.
func (run *Run) write(ctx context.Context, c call) error {
	began := time.Now()
	for pause := time.Second; ; pause = min(2*pause, 15*time.Second) {
		err := run.attempt(ctx, c)
		if !errors.Is(err, ErrInUse) || errors.As(err, &withheld{}) {
			return err
		}
		last := run.runner.NoRetry || time.Since(began) > retryFor
		if last || pause == time.Second {
			if holder := run.holder(ctx, c.node); holder != "" {
				return fmt.Errorf("AWS refused: %w. A new look shows why: %s", err, holder)
			}
		}
		if last {
			return fmt.Errorf("AWS refused: %w. A new look found nothing that holds it", err)
		}
		c.say("AWS refused, and nothing is seen to hold it; trying again: " + err.Error())
		if sleep(run.stopping, pause) != nil {
			return fmt.Errorf("AWS refused: %w", err)
		}
	}
}

// attempt waits for a write's turn, takes a last look, and makes the write between its two lines in the journal.
func (run *Run) attempt(ctx context.Context, c call) error {
	leave, err := run.writers.enter(run.stopping, c.node, c.write.Action)
	if err != nil {
		return skipped{err}
	}
	// A write that reports progress is a long one, such as a wait for a snapshot, and must not keep others from their turn.
	leave = sync.OnceFunc(leave)
	defer leave()
	if err := run.lastLook(c); err != nil {
		return err
	}
	w := c.write
	entry := Entry{Time: time.Now(), Event: eventBefore, Action: w.Action, Item: c.node.item(), Snapshot: w.Snapshot}
	if w.Snapshot {
		entry.Item.SnapshotName = c.step.SnapshotName
	}
	entry.Was = []*Resource{c.node.Resource}
	for _, part := range c.takes {
		if inner := run.fresh.Node(part.Key); inner != nil {
			entry.Was = append(entry.Was, inner.Resource)
		}
	}
	if err := run.record(entry); err != nil {
		return skipped{err}
	}
	if w.Action != Lift {
		run.fates[c.node.Key].called = true
	}
	err = run.apply(ctx, w, entry.Item.SnapshotName, func(detail string) {
		leave()
		c.say(detail)
	})
	entry.Time, entry.Event, entry.Was = time.Now(), eventAfter, nil
	if err != nil {
		entry.Error = err.Error()
	}
	_ = run.record(entry) // a failure stops the run; this write is made and must still be watched
	return err
}

// permit returns the context for a write, with its permit and its terms.
func (run *Run) permit(ctx context.Context, w Write, snapshotName string) context.Context {
	ctx = context.WithValue(ctx, termsKey{}, Terms{SnapshotName: snapshotName, Stopping: run.stopping.Done()})
	return context.WithValue(ctx, permitKey{}, w)
}

func (run *Run) apply(ctx context.Context, w Write, snapshotName string, say func(string)) error {
	return run.runner.Cloud.Apply(run.permit(ctx, w, snapshotName), w, say)
}

// rehearse spares a survivor its attachment when the delete that it frees would be denied.
func (run *Run) rehearse(ctx context.Context, n *Node) error {
	for _, e := range n.out {
		if !n.Info.Attachment || !e.blocking() || !e.B.Info.Rehearses || run.fates[e.B.Key] == nil {
			continue
		}
		w := Write{Action: Rehearse, Resource: e.B.Resource}
		if err := run.apply(ctx, w, "", func(string) {}); errors.Is(err, ErrDenied) {
			return fmt.Errorf("it was left, because %s could not be deleted after it: %w", e.B.Title(), err)
		}
	}
	return nil
}

// ErrJournal is wrapped by the reason of a run that stopped for want of a journal.
var ErrJournal = errors.New("the journal could not be written")

func (run *Run) record(e Entry) error {
	if err := run.runner.Journal.Record(e); err != nil {
		err = fmt.Errorf("%w: %w", ErrJournal, err)
		run.stop(err)
		return err
	}
	return nil
}

// holder looks again, and says what blocks the resource now. What the plan has
// deleted may still be listed for a moment, and does not count.
func (run *Run) holder(ctx context.Context, n *Node) string {
	inv, err := run.runner.Cloud.Look(ctx, []Item{n.item()})
	if err != nil {
		return ""
	}
	now := Build(inv, run.settings()).Node(n.Key)
	if now == nil {
		return ""
	}
	var reasons []string
	for _, h := range now.Outside() {
		reasons = append(reasons, h.Reason)
	}
	for _, e := range now.Blockers() {
		if run.fates[e.A.Key] == nil {
			reasons = append(reasons, e.Sentence())
		}
	}
	return strings.Join(reasons, "; ")
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
