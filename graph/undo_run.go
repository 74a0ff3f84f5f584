package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// changes is a Run of a plan that restores, parks or wakes. It shares with a delete its progress, its gate and its journal.
type changes struct {
	*Run
	cloud  Changer
	before Inventory       // the kinds to be restored, as they were when the run began
	ended  []chan struct{} // closed as each step ends
	// Each step writes its own result before its channel is closed.
	results []result

	idsMu   sync.Mutex
	renames renames
	claimed map[string]bool // the ids of what undos have made
}

type result struct {
	err     error
	now     *Resource
	already bool // there was nothing to do
}

func (r Runner) startChanges(ctx context.Context, plan *Plan) (*Run, error) {
	cloud, ok := r.Cloud.(Changer)
	if !ok || len(plan.changes) != len(plan.Steps) {
		return nil, errors.New("a plan that undoes or parks cannot be run from a file; give the command again")
	}
	run := &Run{Plan: plan, runner: r, steps: plan.Steps, writers: newGate(), changed: make(chan struct{}, 1), finished: make(chan struct{})}
	run.keeps.settings = r.Settings
	c := &changes{Run: run, cloud: cloud, results: make([]result, len(plan.Steps)), renames: newRenames(nil), claimed: map[string]bool{}}
	var restored []*Resource
	for i, s := range plan.Steps {
		run.progress = append(run.progress, Progress{Step: &plan.Steps[i], Status: Queued})
		c.ended = append(c.ended, make(chan struct{}))
		if s.Action == Restore && !plan.changes[i].node.Info.Attachment {
			restored = append(restored, plan.changes[i].node.Resource)
		}
	}
	err := run.keeps.refresh(r.Keeps)
	if err == nil {
		err = run.begin(ctx, func(ctx context.Context) (err error) {
			c.before, err = listKinds(ctx, cloud, restored)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("checking the plan against the account: %w", err)
	}
	run.Started, run.polls = time.Now(), newPoller(ctx, cloud)
	go c.all(ctx)
	return run, nil
}

func (c *changes) all(ctx context.Context) {
	c.recordListing()
	var steps sync.WaitGroup
	for i := range c.steps {
		steps.Go(func() { c.step(ctx, i) })
	}
	steps.Wait()
	c.writeReceipt()
	c.stop(nil)
	close(c.finished)
	c.notify()
}

// recordListing journals what there is before anything is made. If the run is killed during a call, the next undo
// can then tell what that call made.
func (c *changes) recordListing() {
	listed := map[Key][]string{}
	var places []Key
	for _, r := range c.before.Resources {
		place := r.place()
		if listed[place] == nil {
			places = append(places, place)
		}
		listed[place] = append(listed[place], r.ID)
	}
	for _, place := range places {
		// A failure stops the run before its first step.
		_ = c.record(Entry{Time: time.Now(), Event: eventListed, Action: Restore, Item: Item{Key: place}, Listed: listed[place]})
	}
}

func (c *changes) step(ctx context.Context, i int) {
	defer close(c.ended[i])
	say := func(detail string) { c.report(i, Working, detail) }
	res := result{err: c.awaitTurn(i)}
	if res.err == nil {
		say("")
		res = c.perform(ctx, i, say)
	}
	c.halt(res.err)
	if errors.Is(res.err, ErrStopped) && !errors.As(res.err, &skipped{}) || res.err != nil && ctx.Err() != nil && c.hasStarted(i) {
		res.err = unconfirmed{errors.New("the run ended part of the way through it")}
	}
	c.results[i] = res
	c.reportEnd(i, res.err)
}

func (c *changes) hasStarted(i int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.progress[i].Started.IsZero()
}

func (c *changes) perform(ctx context.Context, i int, say func(string)) result {
	own := c.Plan.changes[i]
	switch c.steps[i].Action {
	case Restore:
		return c.restore(ctx, own, say)
	case Wake:
		return c.wake(ctx, own, say)
	}
	return c.park(ctx, own, say)
}

func (c *changes) awaitTurn(i int) error {
	own := c.Plan.changes[i]
	for at, first := range slices.Concat(own.needs, own.likes) {
		c.report(i, Queued, "waits for "+c.steps[first].Title)
		<-c.ended[first]
		if c.stopping.Err() != nil || c.results[first].err == nil {
			continue
		}
		if at < len(own.needs) || c.steps[i].Action == Restore && own.node.usesByNewID(c.Plan.changes[first].node) {
			return skipped{fmt.Errorf("it needs %s, which is not back", c.steps[first].Title)}
		}
	}
	if c.stopping.Err() != nil {
		return skipped{context.Cause(c.stopping)}
	}
	return nil
}

// write makes a step's calls with their permit, after a line in the journal.
func (c *changes) write(ctx context.Context, before Entry, w Write, how Change, snapshot string, say func(string)) (*Resource, error) {
	before.Time, before.Event = time.Now(), eventBefore
	err := context.Cause(c.stopping)
	if err == nil {
		err = c.record(before)
	}
	if err != nil {
		return nil, skipped{err}
	}
	return c.cloud.Change(c.permit(ctx, w, snapshot), w, how, say)
}

// recordEnd journals how a write went. A failure to do so stops the run, and does not take the write back.
func (c *changes) recordEnd(after Entry, err error) {
	after.Time, after.Event, after.Was = time.Now(), eventAfter, nil
	if err != nil {
		after.Error = err.Error()
		after.Refused = errors.Is(err, ErrExists) || errors.Is(err, ErrGone) || errors.Is(err, ErrDenied) || errors.Is(err, ErrInUse)
	}
	_ = c.record(after)
}

func (c *changes) writeReceipt() {
	r := c.newReceipt()
	for i, p := range c.Progress() {
		s, res := p.Step, c.results[i]
		done := Changed{Item: s.Item, Lacks: s.Lacks}
		switch outcome := (Outcome{s.Item, p.Detail}); {
		case p.Status == Skipped:
			r.Skipped = append(r.Skipped, outcome)
		case p.Status == InFlight:
			r.InFlight = append(r.InFlight, outcome)
		case p.Status == Failed:
			r.Failed = append(r.Failed, outcome)
		case res.already:
			r.Unchanged = append(r.Unchanged, s.Item)
		case s.Action == Park:
			r.Parked = append(r.Parked, done)
		case s.Action == Wake:
			r.Woken = append(r.Woken, done)
		default:
			if res.now.ID != s.ID {
				done.NewID = res.now.ID
			}
			r.Restored = append(r.Restored, done)
		}
	}
	r.Seconds = time.Since(c.Started).Seconds()
	c.receipt = r
}
