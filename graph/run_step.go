package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"unsnarl/graph/text"
)

const (
	// retryFor bounds the net for eventual consistency.
	retryFor = 2 * time.Minute
	// staleFor is how long AWS may go on listing what it has deleted.
	staleFor = 6 * time.Second
	// graceForParts is how long a part may outlast its whole before it gets a call of its own.
	graceForParts = 3 * time.Second
	// graceForManaged is the same for a manager, which may have been told to retain it.
	graceForManaged = 30 * time.Second
	leastDeadline   = 2 * time.Minute
)

// skipped is why a step never started.
type skipped struct{ error }

// unconfirmed is why the end of something that AWS is deleting was not seen.
type unconfirmed struct{ error }

func (e unconfirmed) Unwrap() error { return e.error }

func (run *Run) step(ctx context.Context, i int) {
	s := &run.steps[i]
	say := func(detail string) { run.report(i, Working, detail) }
	own := run.fates[s.Key]
	if s.Action == Lift {
		own = run.lifts[s.Key]
	}
	err := run.awaitTurn(i)
	if err == nil {
		err = run.perform(ctx, s, say)
	}
	run.halt(err)
	run.settle(own, err)
	if partErr := run.followParts(ctx, s, say); err == nil {
		err = partErr
	}
	run.reportEnd(i, err)
}

// reportEnd gives a step the status that its error stands for.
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

// halt stops the run on an error that every other step would meet too.
func (run *Run) halt(err error) {
	if errors.Is(err, ErrExpired) {
		run.stop(ErrExpired)
	}
}

// awaitTurn returns when the step's own prerequisites are confirmed gone.
func (run *Run) awaitTurn(i int) error {
	s := &run.steps[i]
	if n := run.fresh.Node(s.Key); n == nil || n.deleting {
		return nil // there is no call to hold back
	}
	await := func(f *fate, doing string) error {
		if !f.isSettled() {
			run.report(i, Queued, doing+f.item.Title)
		}
		select {
		case <-f.settled:
		case <-run.stopping.Done():
		}
		switch {
		case run.stopping.Err() != nil:
			return skipped{context.Cause(run.stopping)}
		case !f.gone:
			return skipped{fmt.Errorf("it needs %s, which is still there", f.item.Title)}
		}
		return nil
	}
	for _, key := range s.After {
		if err := await(run.fates[key], "waits for "); err != nil {
			return err
		}
	}
	for _, key := range s.Lifts {
		if err := await(run.lifts[key], "waits for the protection of "); err != nil {
			return err
		}
	}
	return nil
}

// perform makes the step's call, and waits until its own resource is gone.
func (run *Run) perform(ctx context.Context, s *Step, say func(string)) error {
	n := run.fresh.Node(s.Key)
	switch {
	case n == nil, s.Action == Lift && (n.deleting || n.Protection == ""):
		return nil
	case s.Action == Await || n.deleting:
		say("on its way out")
		err := run.awaitPart(run.stopping, s, n, s.Action == Await && len(s.After) > 0, say)
		if errors.As(err, &unconfirmed{}) && run.stopping.Err() != nil {
			return skipped{context.Cause(run.stopping)}
		}
		return err
	}
	if queue := run.queues[n.Queue]; queue != nil {
		queue <- struct{}{}
		defer func() { <-queue }()
	}
	say("")
	if err := run.awaitRelease(n, say); err != nil {
		return err
	}
	if err := run.rehearse(ctx, n); err != nil {
		return err
	}
	return run.remove(ctx, call{s, n, Write{s.Action, n.Resource, s.Snapshot}, s.Takes, say})
}

// awaitRelease waits until AWS stops counting a resource as in use, for the kinds that it releases late.
func (run *Run) awaitRelease(n *Node, say func(string)) error {
	if !n.Info.Settles || n.Busy == "" {
		return nil
	}
	now, err := run.polls.watch(run.stopping, n.Resource, n.deadline(), func(r *Resource, _ time.Duration) bool {
		say("AWS still counts it as in use: " + r.Busy)
		return r.Busy == ""
	})
	switch {
	case errors.Is(err, errDeadline):
		return fmt.Errorf("AWS still counts it as in use after %s: %s", text.Span(n.deadline()), now.Busy)
	case run.stopping.Err() != nil:
		return skipped{context.Cause(run.stopping)}
	case err != nil:
		return fmt.Errorf("it could not be checked before the call: %w", err)
	}
	return nil
}

// remove makes a write, and for a delete waits until the resource is gone.
func (run *Run) remove(ctx context.Context, c call) error {
	err := run.write(ctx, c)
	switch {
	case errors.Is(err, errVanished), c.write.Action == Lift && errors.Is(err, ErrGone):
		return nil
	case errors.As(err, &skipped{}), errors.As(err, &withheld{}), errors.Is(err, ErrExpired):
		return err
	case errors.Is(err, ErrStopped):
		return skipped{fmt.Errorf("it was left part of the way: %w", err)}
	case c.write.Action == Lift, err == nil && c.node.Info.Traits.Instant:
		return err
	case err == nil || errors.Is(err, ErrGone):
		return run.awaitEnd(ctx, c, err)
	case ctx.Err() != nil:
		return unconfirmed{errors.New("the run ended during the call")}
	}
	// An earlier attempt may have worked and lost its reply.
	_, lookErr := run.polls.watch(ctx, c.node.Resource, staleFor, func(r *Resource, _ time.Duration) bool { return r.Deleting })
	switch {
	case ctx.Err() != nil:
		return unconfirmed{err}
	case lookErr != nil:
		return withWayOut(err, c, c.node.Resource)
	}
	return run.awaitEnd(ctx, c, err)
}

// awaitEnd waits until a resource is gone, after a call that AWS answered as given.
func (run *Run) awaitEnd(ctx context.Context, c call, answer error) error {
	n := c.node
	if n.Info.Wait > 0 {
		c.say("AWS is deleting it, typically in " + text.About(n.Info.Wait))
	}
	item := n.item()
	now, err := run.polls.watch(ctx, n.Resource, n.deadline(), func(r *Resource, waited time.Duration) bool {
		return item.replacedBy(r) || r.Failed != "" && waited > graceForParts
	})
	switch {
	case errors.Is(err, errDeadline) && errors.Is(answer, ErrGone):
		return errors.New("AWS answered that it does not exist, yet still lists it; it may be another account's")
	case errors.Is(err, errDeadline):
		return fmt.Errorf("AWS took the call, but it is still there after %s", text.Span(n.deadline()))
	case err != nil:
		return unconfirmed{fmt.Errorf("AWS took the call, and its end was not seen: %w", err)}
	case now == nil || item.replacedBy(now):
		return nil
	}
	// A plain poll leaves out the details that say which members failed.
	if detailed, err := run.polls.look(ctx, n.Resource, true); err == nil && detailed != nil && detailed.Failed != "" {
		now = detailed
	}
	return withWayOut(errors.New("AWS could not delete it: "+now.Failed), c, now)
}

// withWayOut names the abandon consent in the failure of a stack that it would let go.
func withWayOut(err error, c call, now *Resource) error {
	if len(now.Abandons) == 0 {
		now = c.node.Resource
	}
	if len(now.Abandons) == 0 || c.write.Action == GiveUp {
		return err
	}
	return fmt.Errorf("%w. %s", err, wayOut(now))
}

func (n *Node) deadline() time.Duration {
	return cmp.Or(n.Info.Deadline, max(leastDeadline, 10*n.Info.Wait)) + 10*n.Linger
}
