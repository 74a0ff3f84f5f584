package run

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/internal/permit"
	"unsnarl/graph/text"
)

// write makes one call. If AWS says that the resource is in use, write looks for a new blocker, and fails at once if it finds one.
// Otherwise it retries for up to retryFor, since AWS is eventually consistent.
func (run *Run) write(ctx context.Context, c call) error {
	began := time.Now()
	for pause := time.Second; ; pause = min(2*pause, 15*time.Second) {
		err := run.attemptAndRecord(ctx, c)
		if !errors.Is(err, graph.ErrInUse) || errors.As(err, &withheld{}) {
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

// sent is the result of an attempt, from which recordEnd makes the "after" entry of the journal.
type sent struct {
	Entry      // the "before" entry; empty if the write was never tried
	wrote bool // AWS carried out at least one of the write's calls, or may have
}

// attempt is the path of every write: wait for the throttle, take the last look, journal the "before" entry, and apply the write.
func (run *Run) attempt(ctx context.Context, c call) (sent, error) {
	leave, err := run.writers.enter(run.stopping, c.node, c.write.Action)
	if err != nil {
		return sent{}, skipped{err}
	}
	// A write that reports progress is slow (it waits for a snapshot, say), so it gives up its slot at the first report.
	leave = sync.OnceFunc(leave)
	defer leave()
	w := c.write
	c.read = map[graph.Key]*graph.Resource{}
	now, err := run.lastLook(c)
	if err == nil && c.ready != nil {
		err = c.ready(&w, now)
	}
	if err != nil {
		return sent{}, err
	}
	before := run.entryFor(c, w)
	if err := run.record(before); err != nil {
		return sent{}, skipped{err}
	}
	if w.Action == graph.Delete || w.Action == graph.GiveUp {
		run.fates[c.node.Key].called = true
	}
	var wrote atomic.Bool
	w.Wrote = func() { wrote.Store(true) }
	err = run.apply(ctx, w, func(detail string) {
		leave()
		c.say(detail)
	})
	return sent{before, wrote.Load()}, err
}

// attemptAndRecord is attempt followed by the "after" entry.
func (run *Run) attemptAndRecord(ctx context.Context, c call) error {
	s, err := run.attempt(ctx, c)
	run.recordEnd(c, s, err)
	return err
}

// entryFor returns a write's "before" entry. For a delete or a park, that entry has everything that an undo will need.
func (run *Run) entryFor(c call, w graph.Write) Entry {
	entry := Entry{Time: time.Now(), Event: eventBefore, Action: w.Action, Item: c.node.Item(), Closed: w.Closed}
	switch {
	case c.past != nil:
		entry.Item.Key = c.was.Key // the key in the undone run's journal, by which a later undo finds this entry
		return entry
	case w.Snapshot != "":
		entry.Snapshot, entry.Item.SnapshotName = true, w.Snapshot
	case w.Action == graph.Park, w.Action == graph.Tag:
		entry.Was = []*graph.Resource{w.Resource.Stored()}
		return entry
	}
	entry.Was = []*graph.Resource{c.withOwnTags(c.node).Stored()}
	for _, part := range c.takes {
		if inner := c.node.Graph.Node(part.Key); inner != nil {
			entry.Was = append(entry.Was, c.withOwnTags(inner).Stored())
		}
	}
	return entry
}

// recordEnd journals a write's result. If the journal fails, the run stops, but the write is not rolled back.
func (run *Run) recordEnd(c call, s sent, err error) {
	if s.Event == "" {
		return
	}
	after := s.Entry
	after.Time, after.Event, after.Was, after.Now = time.Now(), eventAfter, nil, s.Now.Stored()
	if err != nil {
		after.Error, after.Refused = text.WithoutURLSecrets(err.Error()), !s.wrote
	}
	_ = run.record(after)
}

// apply makes a write, with the permit in its context that a Cloud requires; see graph.Permitted.
func (run *Run) apply(ctx context.Context, w graph.Write, say func(string)) error {
	w.Stopping = run.stopping.Done()
	return run.runner.Cloud.Apply(context.WithValue(ctx, permit.Key{}, w), w, say)
}

// rehearse dry-runs the deletes that an attachment blocks. If one is denied it fails, so that nothing is detached in vain.
func (run *Run) rehearse(ctx context.Context, n *graph.Node) error {
	for _, e := range n.Out {
		if !n.Info.Attachment || !e.Blocking() || !e.B.Info.Rehearses || run.fates[e.B.Key] == nil {
			continue
		}
		w := graph.Write{Action: graph.Rehearse, Resource: e.B.Resource}
		if err := run.apply(ctx, w, func(string) {}); errors.Is(err, graph.ErrDenied) {
			return fmt.Errorf("it was left, because %s could not be deleted after it: %w", e.B.Title(), err)
		}
	}
	return nil
}

// ErrJournal stops a run when the journal cannot be written.
var ErrJournal = errors.New("the journal could not be written")

func (run *Run) record(e Entry) error {
	if err := run.runner.Journal.Record(e); err != nil {
		err = fmt.Errorf("%w: %w", ErrJournal, err)
		run.stop(err)
		return err
	}
	return nil
}

// holder takes a narrow look, and says what blocks n now. It ignores the plan's own resources, which AWS may list after their delete.
func (run *Run) holder(ctx context.Context, n *graph.Node) string {
	inv, err := run.runner.Cloud.Look(ctx, []graph.Item{n.Item()}, graph.ForReview)
	if err != nil {
		return ""
	}
	now := graph.Build(inv, run.settings()).Node(n.Key)
	if now == nil {
		return ""
	}
	var reasons []string
	for _, e := range now.Blockers() {
		if run.fates[e.A.Key] == nil {
			reasons = append(reasons, e.Sentence())
		}
	}
	return text.Clauses(append(reasons, graph.SayHolders(now.Outside()))...)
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
