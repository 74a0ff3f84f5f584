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

type undoing struct {
	undoPlan
	before graph.Inventory // the existing resources of the kinds to be restored, when the undo began

	mu      sync.Mutex
	renames renames
	claimed map[string]bool               // the ids of the copies that this undo has created
	made    map[graph.Key]*graph.Resource // those copies, by their keys in the plan
}

func (u *undoing) carry(r *graph.Resource) *graph.Resource {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.renames.carry(r)
}

// lookBeforeUndo lists the kinds to be restored, so that a resource created by an unanswered call can later be recognised as new.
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

// recordListing journals the ids that lookBeforeUndo found. If this undo is killed in a call, the next can tell what that call created.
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
		// On an error, record itself stops the run.
		_ = run.record(Entry{Time: time.Now(), Event: eventListed, Action: graph.Restore, Item: graph.Item{Key: place}, Listed: listed[place]})
	}
}

// open puts into service a copy that this undo, or an earlier one, restored out of service.
func (run *Run) open(ctx context.Context, c call) error {
	run.undo.mu.Lock()
	made := cmp.Or(run.undo.made[c.step.Key], c.made)
	run.undo.mu.Unlock()
	if made == nil {
		c.end.already = true // the restore found the resource already there
		return nil
	}
	c.end.made = run.undo.carry(made)
	c.write = graph.Write{Action: graph.Open, Resource: c.end.made}
	return run.settling(c, func() (bool, error) { return true, run.attemptAndRecord(ctx, c) })
}

// mend repairs a resource whose delete stopped half-way, such as a role that has lost its inline policies.
func (run *Run) mend(ctx context.Context, c call) error {
	c.write = graph.Write{Action: graph.Mend, Resource: run.undo.carry(c.node.Resource)}
	c.ready = func(w *graph.Write, now *graph.Resource) error {
		if c.node.Item().ReplacedBy(now) {
			return skipped{errors.New(takenSince)}
		}
		w.Current = now
		_, w.Tags = graph.SplitParkTags(w.Resource.Tags) // a delete removes the park tags before a final snapshot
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

// settleFor is how long AWS may refuse to use a new resource, or to reuse a deleted one's name. A queue's name takes longest: a minute.
const settleFor = 90 * time.Second

// settling retries an undo's write for up to settleFor, while the error may be due to eventual consistency.
// try also reports whether the write depends on a resource that was just created, in which case "not found" is retried too.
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
