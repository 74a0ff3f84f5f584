package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"
)

// settleFor is how long AWS may go on refusing to use something that it has just made.
const settleFor = time.Minute

// restoring is one resource on its way back.
type restoring struct {
	*changes
	job
	ctx context.Context
	say func(string)

	old   *Resource // as it was, naming what else is back by its new ids
	sofar *Resource // as the calls so far have left it
	done  int
}

func (c *changes) restore(ctx context.Context, own job, say func(string)) result {
	copied := *own.past // the plan stays as it was reviewed
	own.past = &copied
	r := &restoring{changes: c, job: own, ctx: ctx, say: say, old: c.carry(own.node.Resource)}
	r.sofar = r.old
	if own.made != nil {
		r.sofar, r.done = c.carry(own.made), own.calls
	}
	if own.node.refilled() {
		r.done = max(r.done, 1) // its first call would make another
	}
	already, err := r.makeRoom()
	if err != nil || already {
		return result{err: err, already: already}
	}
	err = r.makeAgain()
	// A rule that is there already is the same rule, and what is in a whole that was just made came with it.
	// So is an attachment that an unanswered call may have made.
	already = errors.Is(err, ErrExists) && (own.builds || own.node.Info.Severable || own.node.Info.Attachment && !r.unanswered.IsZero())
	if already {
		err = nil
	}
	if errors.As(err, &skipped{}) {
		return result{err: err}
	}
	after := Entry{Action: Restore, Item: r.entryItem()}
	if err == nil {
		after.Renamed, err = r.newIDs()
	}
	if err == nil {
		after.Now = r.sofar
		c.idsMu.Lock()
		c.renames.add(after.Renamed)
		c.idsMu.Unlock()
	}
	c.recordEnd(after, err)
	return result{err: r.explain(err), now: r.sofar, already: already && !own.builds}
}

func (c *changes) carry(r *Resource) *Resource {
	c.idsMu.Lock()
	defer c.idsMu.Unlock()
	return c.renames.carry(r)
}

// entryItem is the resource as the journal of the run that deleted it has it, by which a later undo knows what is done.
func (r *restoring) entryItem() Item {
	item := r.node.item()
	item.Key = r.was.Key
	return item
}

// makeRoom makes sure that the restore overwrites nothing. It reports whether the resource is there already.
func (r *restoring) makeRoom() (already bool, err error) {
	if r.done == 0 && !r.unanswered.IsZero() {
		err = r.adopt()
	}
	if r.done > 0 || err != nil {
		return false, err
	}
	if namesake(r.old, r.before) != nil {
		return false, skipped{errors.New(takenSince)}
	}
	item := r.node.item()
	there, err := r.polls.watch(r.stopping, r.old, r.node.deadline(), func(now *Resource, waited time.Duration) bool {
		if now.Deleting {
			r.say("waits for the deleted one to go")
		}
		// AWS goes on listing for a moment what it has deleted.
		return !now.Deleting && (r.builds || item.replacedBy(now) || waited > staleFor)
	})
	switch {
	case r.stopping.Err() != nil:
		return false, skipped{context.Cause(r.stopping)}
	case errors.Is(err, errDeadline):
		return false, skipped{errors.New("AWS is still deleting it; undo again once it has gone")}
	case err != nil && !errors.Is(err, ErrGone):
		return false, fmt.Errorf("it could not be checked before the call: %w", err)
	case there == nil:
		return false, r.checkKeeps()
	case r.builds || !item.replacedBy(there) && (r.node.Info.Attachment || !item.Created.IsZero() || item.Version != "" || !r.sure):
		return true, nil
	}
	return false, skipped{errors.New(takenSince)}
}

// checkKeeps stops the run if the operator's keeps cannot be read any more.
func (r *restoring) checkKeeps() error {
	r.keeper()
	if r.stopping.Err() != nil {
		return skipped{context.Cause(r.stopping)}
	}
	return nil
}

// adopt looks for what a call made whose answer was lost, and goes on from there. Making a second one would leave the first astray,
// so it fails if it cannot tell.
func (r *restoring) adopt() error {
	if r.node.Info.Attachment {
		return nil // AWS refuses a second one, or takes it for the first
	}
	var inv Inventory
	var err error
	for began := time.Now(); ; {
		inv, err = listKinds(r.ctx, r.cloud, []*Resource{r.old})
		if err == nil && len(inv.Gaps) > 0 {
			err = errors.New(inv.Gaps[0].String())
		}
		// AWS may take a moment to list what it has made.
		if err == nil && r.adoptFrom(inv) {
			return r.record(Entry{Time: time.Now(), Event: eventMade, Action: Restore, Item: r.entryItem(), Now: r.sofar, Calls: r.done})
		}
		if time.Since(began) > staleFor || sleep(r.stopping, 2*time.Second) != nil {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("%w, and whether it made anything could not be checked: %s", ErrUnanswered, err.Error())
	}
	return nil
}

func (r *restoring) adoptFrom(inv Inventory) bool {
	r.idsMu.Lock()
	defer r.idsMu.Unlock()
	for _, found := range inv.Resources {
		if !r.claimed[found.ID] && (!r.Plan.made[found.ID] || found.ID == r.old.ID) && madeBy(r.past, r.old, found) {
			r.claimed[found.ID] = true
			r.sofar, r.done = newRenames(renamesOf(r.old, found)).carry(r.old), 1
			r.sofar.Aliases, r.sofar.Version, r.sofar.Created = found.Aliases, found.Version, found.Created
			return true
		}
	}
	return false
}

// makeAgain makes the calls. AWS's view lags behind what it has just made, so a refusal is tried again for a while.
func (r *restoring) makeAgain() error {
	began := time.Now()
	for pause := time.Second / 2; ; pause = min(2*pause, 10*time.Second) {
		sent, err := time.Now(), r.attempt()
		unanswered := errors.Is(err, ErrUnanswered)
		if unanswered && r.done == 0 {
			lookErr := r.lostItsAnswer(sent)
			if lookErr != nil {
				return lookErr
			}
		}
		buildsOnNew := r.done > 0 || len(r.needs)+len(r.likes) > 0
		lags := errors.Is(err, ErrInUse) || errors.Is(err, ErrGone) && buildsOnNew
		again := unanswered || errors.Is(err, ErrUnready) || lags && !r.runner.NoRetry
		if !again || time.Since(began) > settleFor {
			return err
		}
		r.say("trying again: " + err.Error())
		if sleep(r.stopping, pause) != nil {
			return err
		}
	}
}

// lostItsAnswer finds out whether a create that got no answer has made anything.
func (r *restoring) lostItsAnswer(sent time.Time) error {
	r.unanswered, r.past.before = sent, nil
	for _, earlier := range r.before.Resources {
		if earlier.Kind == r.old.Kind && earlier.ID != r.old.ID {
			r.past.before = append(r.past.before, earlier.ID)
		}
	}
	return r.adopt()
}

func (r *restoring) attempt() error {
	leave, err := r.writers.enter(r.stopping, r.node, Restore)
	if err != nil {
		return skipped{err}
	}
	// A call that is followed by a long wait must not keep others from their turn.
	leave = sync.OnceFunc(leave)
	defer leave()
	entry := Entry{Action: Restore, Item: r.entryItem()}
	how := Change{Tags: r.old.Tags, Done: r.done, Made: func(now *Resource, done int) error {
		leave()
		r.idsMu.Lock()
		r.claimed[now.ID] = true
		r.idsMu.Unlock()
		now.Tags = r.old.Tags
		r.sofar, r.done = now, done
		entry.Time, entry.Event, entry.Now, entry.Calls = time.Now(), eventMade, now, done
		return r.record(entry)
	}}
	w := Write{Action: Restore, Resource: r.sofar, Snapshot: r.snapshot != ""}
	_, err = r.write(r.ctx, entry, w, how, r.snapshot, r.say)
	return err
}

// newIDs pairs the old names with the new, those of the parts that came with it too.
// If it could not look for the parts it fails, so that the next undo looks again.
func (r *restoring) newIDs() (map[string]string, error) {
	// An earlier undo may have changed a part of its id already, and others know it by either spelling.
	pairs := renamesOf(r.node.Resource, r.sofar)
	maps.Copy(pairs, renamesOf(r.was, r.sofar))
	if len(r.fixed) == 0 {
		return pairs, nil
	}
	for began := time.Now(); ; {
		missing, err := r.pairParts(pairs)
		switch {
		case !missing:
			return pairs, nil
		case time.Since(began) > staleFor && err != nil:
			return nil, fmt.Errorf("the new ids of its parts could not be read: %s", err.Error())
		case time.Since(began) > staleFor:
			return pairs, nil // the steps that name a missing part fail and say so
		case sleep(r.stopping, time.Second) != nil:
			return nil, context.Cause(r.stopping)
		}
	}
}

// pairParts adds the new ids of the parts that it finds. It reports whether any is missing, and the failed read that could hide it.
func (r *restoring) pairParts(pairs map[string]string) (missing bool, err error) {
	inv, err := r.cloud.Look(r.ctx, []Item{{Key: r.sofar.Key, VPC: r.sofar.VPC}})
	g := Build(inv, Settings{})
	whole := g.Node(r.sofar.Key)
	for _, old := range r.fixed {
		if whole != nil && twinOf(old, whole) != nil {
			maps.Copy(pairs, renamesOf(old, twinOf(old, whole)))
			continue
		}
		missing = true
		if gap := cmp.Or(g.gapFor(r.sofar.Key), g.gapFor(old.Key)); gap != nil && err == nil {
			err = errors.New(gap.String())
		}
	}
	return missing, err
}

func (r *restoring) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case r.done > 0:
		return fmt.Errorf("it is back as %s, but not all of its settings are; undo again to finish: %w", r.sofar.ID, err)
	case errors.Is(err, ErrExists):
		return skipped{fmt.Errorf("%s (%w)", takenSince, err)}
	case errors.Is(err, ErrGone):
		return skipped{fmt.Errorf("something that it needs is gone: %w", err)}
	}
	return err
}
