package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// delete makes the step's call, and waits until the resource is gone. followParts then waits for its parts.
func (run *Run) delete(ctx context.Context, s *plan.Step, say func(string)) error {
	n := run.checkedNode(s.Key)
	switch {
	case n == nil, s.Action == graph.Lift && (n.Going || n.Protection == ""):
		return nil
	case s.Action == graph.Await || n.Going:
		say("AWS is deleting it")
		err := run.awaitPart(run.stopping, s, n, s.Action == graph.Await && len(s.After) > 0, say)
		if errors.As(err, &unconfirmed{}) && run.stopping.Err() != nil {
			return skipped{context.Cause(run.stopping)}
		}
		return err
	}
	checked := run.checks[s.Key]
	// A look after the first cannot add steps, so this one waits for the blockers that AWS has begun to delete since the review.
	for _, key := range checked.step.After {
		if run.fates[key] == nil {
			if err := run.awaitPart(run.stopping, s, checked.fresh.Node(key), false, say); err != nil {
				return skipped{fmt.Errorf("it needs %s to go: %w", checked.fresh.Node(key).Title(), err)}
			}
		}
	}
	if n.Queue != "" {
		known, _ := run.queues.LoadOrStore(n.Queue, make(chan struct{}, 1))
		queue := known.(chan struct{})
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
	w := graph.Write{Action: s.Action, Resource: n.Resource, Snapshot: s.SnapshotName}
	if s.Snapshot && n.Parked() {
		w.Untag = graph.ParkTags // or AWS may copy the park tags to the snapshot
	}
	c := call{step: s, node: n, write: w, say: say}
	if s.Action != graph.Lift {
		c.takes = checked.step.Takes
	}
	return run.remove(ctx, c)
}

// awaitRelease waits until AWS stops counting a resource as in use, for the kinds where that lags (Kind.Settles).
func (run *Run) awaitRelease(n *graph.Node, say func(string)) error {
	if !n.Info.Settles || n.Busy == "" {
		return nil
	}
	now, err := run.polls.watch(run.stopping, n.Resource, deadlineOf(n), func(r *graph.Resource, _ time.Duration) bool {
		say("AWS still counts it as in use: " + r.Busy)
		return r.Busy == ""
	})
	switch {
	case errors.Is(err, errDeadline):
		return fmt.Errorf("AWS still counts it as in use after %s: %s", text.Span(deadlineOf(n)), now.Busy)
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
	case errors.Is(err, errVanished), c.write.Action == graph.Lift && errors.Is(err, graph.ErrGone):
		return nil
	case errors.As(err, &skipped{}), errors.As(err, &withheld{}), errors.Is(err, graph.ErrExpired):
		return err
	case errors.Is(err, graph.ErrStopped):
		return skipped{fmt.Errorf("it was left part of the way: %w", err)}
	case c.write.Action == graph.Lift, err == nil && c.node.Info.Instant:
		return err
	case err == nil || errors.Is(err, graph.ErrGone):
		return run.awaitEnd(ctx, c, err)
	case ctx.Err() != nil:
		return unconfirmed{errors.New("the run ended during the call")}
	}
	// The call failed, but an earlier try may have succeeded and lost its response. Check whether the resource is being deleted anyway.
	_, lookErr := run.polls.watch(ctx, c.node.Resource, staleFor, func(r *graph.Resource, _ time.Duration) bool { return r.Deleting })
	switch {
	case ctx.Err() != nil:
		return unconfirmed{err}
	case lookErr != nil:
		return withWayOut(err, c, c.node.Resource)
	}
	return run.awaitEnd(ctx, c, err)
}

// awaitEnd waits until a resource is gone. answer is the error of its delete call, or nil.
func (run *Run) awaitEnd(ctx context.Context, c call, answer error) error {
	n := c.node
	if n.Info.Wait > 0 {
		c.say("AWS is deleting it, typically in " + text.About(n.Info.Wait))
	}
	item := n.Item()
	now, err := run.polls.watchFor(ctx, n.Resource, n.Info.Wait, deadlineOf(n), func(r *graph.Resource, waited time.Duration) bool {
		return item.ReplacedBy(r) || r.Failed != "" && waited > graceForParts
	})
	switch {
	case errors.Is(err, errDeadline) && errors.Is(answer, graph.ErrGone):
		return errors.New("AWS answered that it does not exist, yet still lists it; it may be another account's")
	case errors.Is(err, errDeadline):
		return fmt.Errorf("AWS took the call, but it is still there after %s", text.Span(deadlineOf(n)))
	case err != nil:
		return unconfirmed{fmt.Errorf("AWS took the call, and its end was not seen: %w", err)}
	case now == nil || item.ReplacedBy(now):
		return nil
	}
	// Read it again with tags, since a bare poll does not say which of a stack's members failed.
	if detailed, err := run.polls.look(ctx, n.Resource, withTags); err == nil && detailed != nil && detailed.Failed != "" {
		now = detailed
	}
	return withWayOut(errors.New("AWS could not delete it: "+now.Failed), c, now)
}

// withWayOut adds to a step's error what to do: the fix for a cause that no scan shows, or how a stack can go without its members.
func withWayOut(err error, c call, now *graph.Resource) error {
	refusal, known := clue.Clue{Kind: c.node.Kind, Message: err.Error()}.Refusal()
	if known && refusal.Shows == clue.Nowhere && !c.node.Info.Stack && !errors.Is(err, graph.ErrDenied) {
		return fmt.Errorf("%w (the usual cause: %s; %s)", err, refusal.Cause, refusal.Fix)
	}
	if len(now.Abandons) == 0 {
		now = c.node.Resource
	}
	if len(now.Abandons) == 0 || c.write.Action == graph.GiveUp {
		return err
	}
	if len(now.FailedOn) > 0 {
		return fmt.Errorf("%w. %s. It failed on %s", err, now.AbandonHint(), graph.SayHolders(now.FailedOn))
	}
	return fmt.Errorf("%w. %s", err, now.AbandonHint())
}

func deadlineOf(n *graph.Node) time.Duration {
	return cmp.Or(n.Info.Deadline, max(leastDeadline, 10*n.Info.Wait)) + 10*n.Linger
}
