package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"unsnarl/graph"
)

const (
	// retryFor is how long a delete is retried after an in-use error, to allow for eventual consistency.
	retryFor = 2 * time.Minute
	// staleFor is how long AWS may go on listing what it has deleted.
	staleFor = 6 * time.Second
	// graceForParts is how long a part may outlast its parent before the run deletes it directly.
	graceForParts = 3 * time.Second
	// graceForManaged is how long a member may outlast its manager before the run reports it as left behind.
	graceForManaged = 30 * time.Second
	leastDeadline   = 2 * time.Minute
)

// skipped is the error of a step that never started.
type skipped struct{ error }

// unconfirmed is the error of a step whose call was made, but whose result was not seen.
type unconfirmed struct{ error }

func (e unconfirmed) Unwrap() error { return e.error }

func (run *Run) step(ctx context.Context, i int) {
	s := &run.steps[i]
	say := func(detail string) { run.report(i, Working, detail) }
	err := run.awaitTurn(i)
	if err == nil {
		err = run.perform(ctx, i, say)
	}
	run.halt(err)
	run.settle(run.ends[i], err)
	if run.Plan.Purpose() == graph.Delete {
		err = cmp.Or(err, run.followParts(ctx, s, say))
	}
	run.forgetLook(s)
	run.reportEnd(i, err)
}

func (run *Run) perform(ctx context.Context, i int, say func(string)) error {
	s := &run.steps[i]
	if run.Plan.Purpose() == graph.Delete {
		return run.delete(ctx, s, say)
	}
	say("")
	turn := run.Plan.Turns[i]
	c := call{step: s, node: turn.Node, end: run.ends[i], say: say, follows: len(turn.Needs)+len(turn.Prefers) > 0}
	if run.Plan.Purpose() == graph.Restore {
		c.undoStep = run.undo.steps[i]
	}
	var err error
	switch s.Action {
	case graph.Park:
		err = run.park(ctx, c)
	case graph.Tag:
		err = run.tag(ctx, c)
	case graph.Wake:
		err = run.wake(ctx, c)
	case graph.Restore:
		err = run.restore(ctx, c)
	case graph.Open:
		err = run.open(ctx, c)
	case graph.Mend:
		err = run.mend(ctx, c)
	case graph.Check:
		c.end.made = run.undo.renamedBefore.carry(c.made) // no write: readBack compares it with the journal
	}
	if !errors.As(err, &skipped{}) && (errors.Is(err, graph.ErrStopped) || err != nil && ctx.Err() != nil) {
		return unconfirmed{errors.New("the run ended part of the way through it")}
	}
	return err
}

func (run *Run) reportEnd(i int, err error) {
	switch {
	case err == nil:
		run.report(i, Done, "")
	case errors.As(err, &skipped{}):
		run.report(i, Skipped, err.Error())
	case errors.As(err, &unconfirmed{}):
		run.report(i, InFlight, err.Error())
	default:
		run.report(i, Failed, err.Error())
	}
}

// halt stops the run if the credentials have expired, since every other step would fail too.
func (run *Run) halt(err error) {
	if errors.Is(err, graph.ErrExpired) {
		run.stop(graph.ErrExpired)
	}
}

func (run *Run) awaitTurn(i int) error {
	if err := run.awaitCheck(i); err != nil {
		return err
	}
	for _, first := range run.prerequisites(i) {
		if !first.isSettled() {
			run.report(i, Queued, first.doing+first.item.Title)
		}
		select {
		case <-first.settled:
		case <-run.stopping.Done():
		}
		switch {
		case run.stopping.Err() != nil:
			return skipped{context.Cause(run.stopping)}
		case !first.done && first.unmet != "":
			return skipped{fmt.Errorf("it needs %s, which %s", first.item.Title, first.unmet)}
		}
	}
	return nil
}
