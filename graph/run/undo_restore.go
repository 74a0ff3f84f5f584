package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"unsnarl/graph"
)

type restoring struct {
	*Run
	call
	ctx  context.Context
	last sent

	old   *graph.Resource // the deleted resource, with the new ids of the resources restored so far
	sofar *graph.Resource // the copy after the calls made so far; done counts them
	done  int
}

func (run *Run) restore(ctx context.Context, c call) error {
	copied := *c.past // work on a copy, so that the reviewed plan does not change
	c.past = &copied
	r := &restoring{Run: run, call: c, ctx: ctx, old: run.undo.carry(c.node.Resource)}
	r.sofar = r.old
	if c.made != nil {
		r.sofar, r.done = run.undo.carry(c.made), c.calls
	}
	if refilled(c.node) {
		r.done = max(r.done, 1) // skip the create call: AWS has already made the default one
	}
	already, err := r.makeRoom()
	if err != nil || already {
		c.end.already = already
		return err
	}
	err = run.settling(c, r.makeAgain)
	// "Already exists" is success for a rule (it is the same rule), for a part that AWS created with its restored parent,
	// and for an attachment that an unanswered call may have made.
	already = errors.Is(err, graph.ErrExists) && (c.builds || c.node.Info.Severable || c.node.Info.Attachment && !r.unanswered.IsZero())
	if already {
		err = nil
	}
	if errors.As(err, &skipped{}) {
		return err
	}
	if err == nil {
		r.last.Renamed, err = r.newIDs()
	}
	if err == nil {
		r.last.Now = r.sofar
		run.undo.mu.Lock()
		run.undo.renames.add(r.last.Item, r.last.Renamed)
		run.undo.made[c.step.Key] = r.sofar
		run.undo.mu.Unlock()
	}
	if !already {
		c.end.made = r.sofar
	}
	c.end.already = already && !c.builds
	// The next undo needs to know only whether the create happened, and these errors mean that it did not.
	refusals := []error{graph.ErrExists, graph.ErrGone, graph.ErrDenied, graph.ErrInUse}
	r.last.wrote = !slices.ContainsFunc(refusals, func(class error) bool { return errors.Is(err, class) })
	run.recordEnd(c, r.last, err)
	return r.explain(err)
}

// recordMade journals the restore's progress, so that a later undo can resume from it.
func (r *restoring) recordMade() error {
	entry := r.entryFor(r.call, graph.Write{Action: graph.Restore, Closed: r.closes})
	entry.Event, entry.Now, entry.Calls = eventMade, r.sofar.Stored(), r.done
	return r.record(entry)
}

// makeRoom waits until the deleted resource is gone, and refuses to overwrite another. It reports whether the resource is already back.
func (r *restoring) makeRoom() (already bool, err error) {
	if r.done == 0 && !r.unanswered.IsZero() {
		err = r.adopt()
	}
	if r.done > 0 || err != nil {
		return false, err
	}
	if namesake(r.old, r.undo.before) != nil {
		return false, skipped{errors.New(takenSince)}
	}
	item := r.node.Item()
	there, err := r.polls.watch(r.stopping, r.old, deadlineOf(r.node), func(now *graph.Resource, waited time.Duration) bool {
		if now.Deleting {
			r.say("waits for the deleted one to go")
		}
		// AWS may list a deleted resource for a moment longer.
		return !now.Deleting && (r.builds || item.ReplacedBy(now) || waited > staleFor)
	})
	switch {
	case r.stopping.Err() != nil:
		return false, skipped{context.Cause(r.stopping)}
	case errors.Is(err, errDeadline):
		return false, skipped{errors.New("AWS is still deleting it; undo again once it has gone")}
	case err != nil && !errors.Is(err, graph.ErrGone):
		return false, fmt.Errorf("it could not be checked before the call: %w", err)
	case there == nil:
		return false, nil
	case r.builds || !item.ReplacedBy(there) && (r.node.Info.Attachment || !item.Created.IsZero() || item.Version != "" || !r.sure):
		return true, nil
	}
	return false, skipped{errors.New(takenSince)}
}

// adopt looks for the copy that an unanswered create call may have made, and resumes the restore from it.
// It fails if it cannot list the kind, since a second create could leak the first copy.
func (r *restoring) adopt() error {
	if r.node.Info.Attachment {
		return nil // attaching twice is harmless: AWS refuses or ignores the second call
	}
	var inv graph.Inventory
	var err error
	for began := time.Now(); ; {
		inv, err = listKinds(r.ctx, r.runner.Cloud, []*graph.Resource{r.old})
		if err == nil && len(inv.Gaps) > 0 {
			err = errors.New(inv.Gaps[0].String())
		}
		// AWS may take a moment to list a new resource.
		if err == nil && r.adoptFrom(inv) {
			return r.recordMade()
		}
		if time.Since(began) > staleFor || sleep(r.stopping, 2*time.Second) != nil {
			break
		}
	}
	if err != nil {
		return withheld{fmt.Errorf("%w, and whether it made anything could not be checked: %s", graph.ErrUnanswered, err.Error())}
	}
	return nil
}

func (r *restoring) adoptFrom(inv graph.Inventory) bool {
	r.undo.mu.Lock()
	defer r.undo.mu.Unlock()
	for _, found := range inv.Resources {
		recovered := r.node.Info.Recovers && found.Key == r.old.Key && !found.Deleting // AWS keeps its old creation time
		if !r.undo.claimed[found.ID] && (!r.undo.madeBefore[found.ID] || found.ID == r.old.ID) && (recovered || madeBy(r.past, r.old, found)) {
			r.undo.claimed[found.ID] = true
			adopted := newRenames()
			adopted.add(r.node.Item(), renamesOf(r.old, found))
			r.sofar, r.done = new(*adopted.carry(r.old)), 1
			r.sofar.Aliases, r.sofar.Version, r.sofar.Created = found.Aliases, found.Version, found.Created
			return true
		}
	}
	return false
}

// makeAgain makes the restore's remaining calls.
func (r *restoring) makeAgain() (buildsOnNew bool, err error) {
	own, parking := graph.SplitParkTags(r.old.Tags)
	c := r.call
	c.write = graph.Write{Action: graph.Restore, Resource: r.sofar, Snapshot: r.call.step.From, Closed: r.closes, Done: r.done,
		Tags: own, Untag: slices.Sorted(maps.Keys(parking))}
	c.write.Respell = func(document string) string {
		r.undo.mu.Lock()
		defer r.undo.mu.Unlock()
		return r.undo.renames.replace(r.undo.renamedBefore.replace(document, r.old.Region, standsForIt), r.old.Region, standsForIt)
	}
	c.write.Made = func(now *graph.Resource, done int) error {
		r.undo.mu.Lock()
		r.undo.claimed[now.ID] = true
		r.undo.mu.Unlock()
		now.Tags = r.old.Tags
		r.sofar, r.done = now, done
		return r.recordMade()
	}
	began := time.Now()
	last, err := r.attempt(r.ctx, c)
	if last.Event != "" {
		r.last = last
	}
	if errors.Is(err, graph.ErrUnanswered) && r.done == 0 {
		err = cmp.Or(r.lostItsAnswer(began), err)
	}
	return r.done > 0 || r.follows, err
}

// lostItsAnswer finds out whether an unanswered create call made a resource, and adopts it if so.
func (r *restoring) lostItsAnswer(sent time.Time) error {
	r.unanswered, r.before = sent, nil
	for _, earlier := range r.undo.before.Resources {
		if earlier.Kind == r.old.Kind && earlier.ID != r.old.ID {
			r.before = append(r.before, earlier.ID)
		}
	}
	return r.adopt()
}

// newIDs maps the old ids to the new ones, for the resource and for the parts that AWS created with it.
// It fails if it cannot read the parts, so that the next undo tries again.
func (r *restoring) newIDs() (map[string]string, error) {
	// An earlier undo may already have changed part of this resource's id, and other resources may refer to either form.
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

// pairParts adds the new ids of r.fixed to pairs. It reports whether a part was not found, and any failed read that could explain that.
func (r *restoring) pairParts(pairs map[string]string) (missing bool, err error) {
	inv, err := r.runner.Cloud.Look(r.ctx, []graph.Item{{Key: r.sofar.Key, VPC: r.sofar.VPC}}, graph.ForReview)
	g := graph.Build(inv, graph.Settings{})
	whole := g.Node(r.sofar.Key)
	for _, old := range r.fixed {
		if whole != nil && twinOf(old, whole) != nil {
			maps.Copy(pairs, renamesOf(old, twinOf(old, whole)))
			continue
		}
		missing = true
		if gap := cmp.Or(g.GapFor(r.sofar.Key), g.GapFor(old.Key)); gap != nil && err == nil {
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
	case errors.Is(err, graph.ErrExists):
		return skipped{fmt.Errorf("%s (%w)", takenSince, err)}
	case r.without != "" && !errors.Is(err, graph.ErrDenied) && !errors.Is(err, graph.ErrUnanswered):
		return skipped{fmt.Errorf("it needs %s, which does not come back (%w)", r.without, err)}
	case errors.Is(err, graph.ErrGone):
		return skipped{fmt.Errorf("something that it needs is gone: %w", err)}
	}
	return err
}
