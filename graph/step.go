package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// retryFor bounds the net for eventual consistency.
	retryFor = 2 * time.Minute
	// staleAfter is how old the fresh look may be before a step looks at its own resource again.
	staleAfter = 2 * time.Second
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
		select {
		case <-f.settled:
		default:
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
		err := run.awaitPart(run.stopping, n, s.Action == Await && len(s.After) > 0, say)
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
	if now, err := run.lastLook(n, say); now == nil || err != nil {
		return err
	}
	if err := run.rehearse(ctx, n); err != nil {
		return err
	}
	return run.remove(ctx, n, Write{s.Action, n.Resource, s.Snapshot}, s.Takes, say)
}

// lastLook returns the resource as it is just before its call, or nil if it has gone.
func (run *Run) lastLook(n *Node, say func(string)) (*Resource, error) {
	now, item := n.Resource, n.item()
	var err error
	if n.Info.Settles && now.Busy != "" {
		now, err = run.polls.watch(run.stopping, n.Resource, n.deadline(), func(r *Resource, _ time.Duration) bool {
			say("AWS still counts it as in use: " + r.Busy)
			return r.Busy == ""
		})
		if errors.Is(err, errDeadline) {
			return nil, fmt.Errorf("AWS still counts it as in use after %s: %s", Span(n.deadline()), now.Busy)
		}
	}
	if err == nil && now != nil && time.Since(run.Started) > staleAfter {
		now, err = run.polls.look(run.stopping, n.Resource, true)
	}
	switch {
	case run.stopping.Err() != nil:
		return nil, skipped{context.Cause(run.stopping)}
	case err != nil:
		return nil, fmt.Errorf("it could not be checked before the call: %w", err)
	case now == nil:
		return nil, nil
	case item.replacedBy(now):
		return nil, errors.New("it was re-created during the run, and the new one was not reviewed")
	case now.TagsUnread != "":
		return nil, errors.New("its tags could not be read before the call: " + now.TagsUnread)
	case run.runner.Settings.keeps(now) != "":
		return nil, errors.New("it was marked to be kept during the run: " + run.runner.Settings.keeps(now))
	}
	return now, nil
}

// remove makes a write, and for a delete waits until the resource is gone.
func (run *Run) remove(ctx context.Context, n *Node, w Write, takes []Part, say func(string)) error {
	err := run.write(ctx, n, w, takes, say)
	if w.Action == Lift {
		if errors.Is(err, ErrGone) {
			return nil
		}
		return err
	}
	if err != nil && !errors.Is(err, ErrGone) {
		if errors.As(err, &skipped{}) || errors.Is(err, ErrExpired) {
			return err
		}
		if ctx.Err() != nil {
			return unconfirmed{errors.New("the run ended during the call")}
		}
		// An earlier attempt may have worked and lost its reply.
		_, lookErr := run.polls.watch(ctx, n.Resource, staleFor, func(r *Resource, _ time.Duration) bool { return r.Deleting })
		if ctx.Err() != nil {
			return unconfirmed{err}
		} else if lookErr != nil {
			return err
		}
	}
	if n.Info.Wait > 0 {
		say("AWS is deleting it, typically in " + About(n.Info.Wait))
	}
	item := n.item()
	now, waitErr := run.polls.watch(ctx, n.Resource, n.deadline(), func(r *Resource, waited time.Duration) bool {
		return item.replacedBy(r) || r.Failed != "" && waited > graceForParts
	})
	switch {
	case errors.Is(waitErr, errDeadline) && errors.Is(err, ErrGone):
		return errors.New("AWS answered that it does not exist, yet still lists it; it may be another account's")
	case errors.Is(waitErr, errDeadline):
		return fmt.Errorf("AWS took the call, but it is still there after %s", Span(n.deadline()))
	case waitErr != nil:
		return unconfirmed{fmt.Errorf("AWS took the call, and its end was not seen: %w", waitErr)}
	case now != nil && !item.replacedBy(now):
		return errors.New("AWS could not delete it: " + now.Failed)
	}
	return nil
}

func (n *Node) deadline() time.Duration {
	return cmp.Or(n.Info.Deadline, max(leastDeadline, 10*n.Info.Wait)) + 10*n.Linger
}

// followParts watches all that goes with a step's resource, each after its own whole.
func (run *Run) followParts(ctx context.Context, s *Step, say func(string)) error {
	var parts sync.WaitGroup
	errs := make([]error, len(s.Takes))
	for i, part := range s.Takes {
		parts.Go(func() {
			whole := run.fates[part.With]
			<-whole.settled
			var err error
			switch n := run.fresh.Node(part.Key); {
			case n == nil:
			case !whole.gone:
				err = skipped{fmt.Errorf("it goes with %s", whole.item.Title)}
			case n.Fixed && n.Linger == 0:
				// AWS removes these in the same call, and cannot be asked to do more.
			default:
				err = run.awaitPart(ctx, n, true, say)
				run.halt(err)
			}
			if run.settle(run.fates[part.Key], err); err != nil && whole.gone {
				errs[i] = fmt.Errorf("%s: %w", part.Title, err)
			}
		})
	}
	parts.Wait()
	return cmp.Or(errs...)
}

// awaitPart waits for something that should go by itself. If it is in the plan
// and is left stranded instead, it gets a call of its own.
func (run *Run) awaitPart(ctx context.Context, n *Node, planned bool, say func(string)) error {
	managed := len(n.Managers()) > 0
	grace := graceForParts
	if managed {
		grace = graceForManaged
	}
	item := n.item()
	now, err := run.polls.watch(ctx, n.Resource, n.deadline(), func(r *Resource, waited time.Duration) bool {
		if planned {
			say("waits for " + n.Title() + " to go")
		}
		return item.replacedBy(r) || !r.Fixed && !r.Deleting && waited >= grace
	})
	switch {
	case errors.Is(err, errDeadline):
		return fmt.Errorf("it is still there after %s", Span(n.deadline()))
	case err != nil:
		return unconfirmed{fmt.Errorf("its end was not seen: %w", err)}
	case now == nil || item.replacedBy(now):
		return nil
	case managed:
		return errors.New("its manager has gone and left it behind, as a retain policy would")
	case !planned:
		return errors.New("it is no longer on its way out; plan again to delete it")
	case run.runner.Settings.keeps(now) != "":
		return errors.New("it was left behind, and is kept")
	}
	return run.remove(ctx, n, Write{Action: Delete, Resource: now}, nil, say)
}
