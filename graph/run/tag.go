package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// tag changes a resource's tags. It never overwrites a value that the review did not show.
func (run *Run) tag(ctx context.Context, c call) error {
	c.write = graph.Write{Action: graph.Tag}
	c.ready = func(w *graph.Write, now *graph.Resource) error {
		left, why := retagLeft(c.step.Retag, c.node, now)
		if why != "" {
			return skipped{errors.New(why + " since the review")}
		}
		w.Resource, w.Tags, w.Untag = now, left.Tags, left.Untag
		return nil
	}
	if err := run.attemptAndRecord(ctx, c); err != nil {
		return err
	}
	return run.awaitTags(ctx, c)
}

// awaitTags reads the tags back, since a keep that a scan cannot see protects nothing. AWS may show the old ones for a few seconds.
func (run *Run) awaitTags(ctx context.Context, c call) error {
	for began, pause := time.Now(), quickestPoll; ; pause *= 2 {
		now, err := run.polls.look(ctx, c.node.Resource, withTags)
		if err == nil && now != nil && now.TagsUnread == "" {
			if left, foreign := c.step.Left(now.Tags); foreign == "" && len(left.TagKeys()) == 0 {
				return nil
			}
		}
		if time.Since(began) > staleFor || sleep(ctx, pause) != nil {
			return unconfirmed{errors.New("AWS accepted the change, but its tags do not show it yet; give the command again to check")}
		}
	}
}

// readTags is the last look before a change of tags, which no keep and no user forbids. It returns nil if the resource has gone.
func readTags(ctx context.Context, read *batch, key graph.Key) (*graph.Resource, error) {
	now, err := read.await(ctx, key)
	if err == nil && now != nil && now.TagsUnread != "" {
		err = errors.New(now.TagsUnread)
	}
	if err != nil {
		return nil, fmt.Errorf("its tags could not be read: %w", err)
	}
	return now, nil
}

// retagLeft returns what is left of a change that was planned for was, or else what has happened to forbid it.
func retagLeft(change plan.Retag, was *graph.Node, now *graph.Resource) (left plan.Retag, why string) {
	if now == nil || now.Deleting || remade(was, now) {
		return left, "it has been deleted"
	}
	left, foreign := change.Left(now.Tags)
	return left, unless(foreign == "", "someone has changed its tag "+text.Clean(foreign))
}

// planTagsBack plans the undo of a run that changed tags. That is itself a change of tags, back to the values in the run's review.
func planTagsBack(ctx context.Context, cloud graph.Cloud, run PastRun, all []PastRun, only []string) (Job, error) {
	back := plan.Empty(run.Account, []graph.Consent{graph.Partial}, nil)
	back.Undoes, back.Tagging = run.Name, &plan.Tagging{Verb: "put back the tags of"}
	journal, pending, err := retagged(ctx, cloud, run, undosOf([]PastRun{run}, all))
	if err != nil {
		return Job{}, err
	}
	named, err := findInRun(journal, run.Name, only)
	if err != nil {
		return Job{}, err
	}
	polls, reads := newPoller(ctx, cloud), map[graph.Key]*batch{}
	for _, n := range journal.Nodes {
		if pending[n.Key] > 0 && (len(only) == 0 || named[n.Key]) {
			reads[n.Key] = polls.recent(n.Resource)
		}
	}
	for _, s := range run.Plan.Steps {
		if reads[s.Key] == nil {
			continue
		}
		now, err := readTags(ctx, reads[s.Key], s.Key)
		switch left, why := retagLeft(s.Reversed(), journal.Node(s.Key), now); {
		case err != nil:
			back.Held = append(back.Held, plan.Hold{Item: s.Item, Reason: text.Clean(err.Error())})
		case why != "":
			back.Held = append(back.Held, plan.Hold{Item: s.Item, Reason: why + " since that run"})
		case len(left.TagKeys()) > 0:
			back.AddRetag(journal.Node(s.Key), left)
		}
	}
	return Job{Plan: back}, nil
}

// retagged returns the resources that a run tried to tag. pending is positive for those that it may have changed, and no undo has put back.
func retagged(ctx context.Context, cloud graph.Cloud, run PastRun, undos []PastRun) (g *graph.Graph, pending map[graph.Key]int, err error) {
	inv, err := cloud.Recount(ctx, nil) // no call: this only describes the kinds
	if err != nil {
		return nil, nil, fmt.Errorf("looking at the account: %w", err)
	}
	pending = map[graph.Key]int{}
	for _, e := range run.Entries {
		switch {
		case e.Event == eventBefore && (e.Was[0] == nil || e.Was[0].Account != run.Account):
			return nil, nil, errOtherAccount(run)
		case e.Event == eventBefore:
			inv.Resources = append(inv.Resources, e.Was[0])
			pending[e.Item.Key]++
		case e.Refused:
			pending[e.Item.Key]--
		}
	}
	for _, undo := range undos {
		for _, e := range undo.Entries {
			if e.Event == eventAfter && e.Error == "" {
				delete(pending, e.Item.Key)
			}
		}
	}
	return graph.Build(inv, graph.Settings{}), pending, nil
}
