package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"unsnarl/graph"
)

// undoing is what the steps of an undo share.
type undoing struct {
	undoPlan
	before graph.Inventory // the kinds to be restored, as they were when the run began

	mu      sync.Mutex
	renames renames
	claimed map[string]bool               // the ids of what this undo has made
	made    map[graph.Key]*graph.Resource // the same, by their keys in the plan
}

func (u *undoing) carry(r *graph.Resource) *graph.Resource {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.renames.carry(r)
}

// lookBeforeUndo lists the kinds that are to be restored, to tell later what an unanswered call has made.
func (run *Run) lookBeforeUndo(ctx context.Context) (err error) {
	var restored []*graph.Resource
	for i, turn := range run.Plan.Turns {
		if run.Plan.Steps[i].Action == graph.Restore && !turn.Node.Info.Attachment {
			restored = append(restored, turn.Node.Resource)
		}
	}
	run.steps = run.Plan.Steps
	run.undo.renames, run.undo.claimed, run.undo.made = newRenames(), map[string]bool{}, map[graph.Key]*graph.Resource{}
	run.undo.before, err = listKinds(ctx, run.runner.Cloud, restored)
	if err != nil {
		return fmt.Errorf("checking the plan against the account: %w", err)
	}
	return nil
}

// recordListing journals what there is before anything is made. If the run is killed during a call, the next undo
// can then tell what that call made.
func (run *Run) recordListing() {
	listed := map[graph.Key][]string{}
	var places []graph.Key
	for _, r := range run.undo.before.Resources {
		place := r.Place()
		if listed[place] == nil {
			places = append(places, place)
		}
		listed[place] = append(listed[place], r.ID)
	}
	for _, place := range places {
		// A failure stops the run before its first step.
		_ = run.record(Entry{Time: time.Now(), Event: eventListed, Action: graph.Restore, Item: graph.Item{Key: place}, Listed: listed[place]})
	}
}

// open puts into service what this undo, or an earlier one, has made closed.
func (run *Run) open(ctx context.Context, c call) error {
	run.undo.mu.Lock()
	made := cmp.Or(run.undo.made[c.step.Key], c.made)
	run.undo.mu.Unlock()
	if made == nil {
		c.end.already = true // it had been there all along
		return nil
	}
	c.end.made = run.undo.carry(made)
	c.write = graph.Write{Action: graph.Open, Resource: c.end.made}
	return run.settling(c, func() (bool, error) { return true, run.attemptWhole(ctx, c) })
}

// mend puts back what the first calls of a delete took from a resource that then stayed.
func (run *Run) mend(ctx context.Context, c call) error {
	c.write = graph.Write{Action: graph.Mend, Resource: run.undo.carry(c.node.Resource)}
	c.ready = func(w *graph.Write, now *graph.Resource) error {
		if c.node.Item().ReplacedBy(now) {
			return skipped{errors.New(takenSince)}
		}
		w.Current = now
		_, w.Tags = graph.SplitParkTags(w.Resource.Tags) // a delete takes these off before a final snapshot
		maps.DeleteFunc(w.Tags, func(key, _ string) bool { return !c.node.Info.Taggable || c.snapshot == "" || now.Tags[key] != "" })
		return nil
	}
	wrote := false
	err := run.settling(c, func() (bool, error) {
		s, err := run.attempt(ctx, c)
		run.recordEnd(c, s, err)
		wrote = wrote || s.wrote
		return false, err
	})
	c.end.made, c.end.already = c.write.Resource, !wrote
	return err
}

// settleFor is how long AWS may go on refusing to use something that it has just made, or a name that it has just freed.
// A queue's name takes the longest: a minute.
const settleFor = 90 * time.Second

// settling makes an undo's write, and again for a while if AWS's view may only lag. try also reports whether the write builds
// on something new, which AWS may not find yet.
func (run *Run) settling(c call, try func() (buildsOnNew bool, err error)) error {
	began := time.Now()
	for pause := time.Second / 2; ; pause = min(2*pause, 10*time.Second) {
		buildsOnNew, err := try()
		lags := errors.Is(err, graph.ErrInUse) || errors.Is(err, graph.ErrGone) && buildsOnNew
		again := errors.Is(err, graph.ErrUnanswered) || errors.Is(err, graph.ErrUnready) || lags && !run.runner.NoRetry
		if !again || errors.As(err, &withheld{}) || errors.As(err, &skipped{}) || time.Since(began) > settleFor {
			return err
		}
		c.say("trying again: " + err.Error())
		if sleep(run.stopping, pause) != nil {
			return err
		}
	}
}
