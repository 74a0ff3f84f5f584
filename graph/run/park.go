package run

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/names"
)

// park tags a resource and switches it off. It journals the resource as the last look found it, with the sizes that a wake needs.
func (run *Run) park(ctx context.Context, c call) error {
	c.node, c.takes = run.checkedNode(c.step.Key), run.checks[c.step.Key].step.Takes
	gone := skipped{errors.New("it has been deleted")}
	if c.node == nil || c.node.Going {
		return gone
	}
	c.write = graph.Write{Action: graph.Park, Resource: c.node.Resource, OnlyTags: !c.node.Info.Parks,
		Tags: map[string]string{graph.ParkTag: run.Plan.Until, graph.ParkedOnTag: time.Now().UTC().Format(time.DateOnly)}}
	c.ready = func(w *graph.Write, now *graph.Resource) error {
		w.Resource = now
		switch {
		case now.Deleting:
			return gone
		case now.Unread != "" && !w.OnlyTags:
			return withheld{errors.New("what a wake needs could not be read: " + now.Unread)}
		}
		return nil
	}
	s, err := run.attempt(ctx, c)
	if err == nil && !c.write.OnlyTags {
		s.Now, _ = run.polls.look(ctx, c.node.Resource, bare) // if this read fails, a wake falls back on stopsWithin
	}
	run.recordEnd(c, s, err)
	if errors.Is(err, errVanished) {
		return gone
	}
	return err
}

// remade reports whether now is a new resource under the id of was, as a later creation time shows.
// An EC2 id is an exception: those are never reused, and starting an instance resets its time.
func remade(was *graph.Node, now *graph.Resource) bool {
	unique := names.KindOf(was.ID) == was.Kind && !strings.HasPrefix(was.ID, "arn:")
	return !unique && !was.Info.Redated && !was.Created.IsZero() && now.Created.After(was.Created)
}

// stopsWithin is how long a parked resource may still appear to run, as a service does while its tasks drain.
const stopsWithin = 15 * time.Minute

// wake switches a resource back on, as it was before the park. If someone already has, wake keeps their settings and only removes tags.
func (run *Run) wake(ctx context.Context, c call) error {
	parking, was := c.past, c.node.Resource
	restored := c.action != graph.Park
	if restored {
		parking, was = c.parking, run.undo.carry(c.parking.was)
	}
	c.write = graph.Write{Action: graph.Wake, Resource: was}
	c.ready = func(w *graph.Write, now *graph.Resource) error {
		if now.Deleting || !restored && !run.undo.madeBefore[was.ID] && remade(c.node, now) {
			return skipped{errors.New("it has been deleted")}
		}
		wasSeenOff := parking.after != nil && !parking.after.Running
		w.Current, w.OnlyTags = now, !c.node.Info.Parks || now.Running && (wasSeenOff || restored || time.Since(parking.at) > stopsWithin)
		if !restored {
			_, w.Tags = graph.SplitParkTags(was.Tags) // put back the tags of an earlier park
		}
		w.Untag = slices.DeleteFunc(slices.Clone(graph.ParkTags), func(key string) bool { return w.Tags[key] != "" || now.Tags[key] == "" })
		return nil
	}
	return run.attemptAndRecord(ctx, c)
}
