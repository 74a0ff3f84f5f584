package run

import (
	"context"
	"fmt"
	"slices"

	"unsnarl/graph"
)

// If a check refuses a step, its resource stays. So must what it uses, with the parts and attachments of that, and so on from those.
// A step is therefore released only once every step that could keep it has been checked.
// The refused step's own blockers stay too, since they may be in the plan only for its sake.

// kept is a step that another keeps, if that one is refused.
type kept struct {
	step int
	used bool // the other uses it; otherwise the other waits for it
}

// noteUsers records that a step is kept by the steps of some users.
func (run *Run) noteUsers(i int, users []graph.Key) {
	for _, key := range users {
		if user := run.checks[key]; user != nil && user.index != i && user.index >= 0 {
			user.keeps = append(user.keeps, kept{step: i, used: true})
		}
	}
}

// noteOrder records what each step keeps, as the review saw it.
func (run *Run) noteOrder() {
	for _, i := range run.cutter.left {
		run.noteUsers(i, run.steps[i].Users)
		for _, waiter := range run.cutter.waiters[i] {
			run.checkOf(waiter).keeps = append(run.checkOf(waiter).keeps, kept{step: i})
		}
	}
}

// noteFreshUsers records the users that a step's own look found.
func (run *Run) noteFreshUsers(i int, fresh *graph.Graph) {
	for _, n := range fresh.NodesOf(keysOf(run.steps[i : i+1])) {
		var users []graph.Key
		for _, e := range n.Users() {
			users = append(users, e.A.Key)
		}
		run.noteUsers(i, users)
	}
}

func (run *Run) checkOf(i int) *check { return run.checks[run.steps[i].Key] }

// belongsTo reports whether a checked step removes an attachment, or a part of another step's resource.
func (run *Run) belongsTo(c, other *check) bool {
	if c.fresh == nil {
		return false
	}
	n, whole := c.fresh.Node(c.step.Key), c.fresh.Node(run.steps[other.index].Key)
	return n != nil && (n.Info.Attachment || whole != nil && n.Inside(whole))
}

// release passes on the refusals, and then lets go of each checked step whose verdict can no longer change.
func (run *Run) release() {
	run.spread(run.refused, func(by *check, k kept, c *check) bool {
		title := run.steps[by.index].Title
		switch {
		case c.refusal != nil:
			return false
		case k.used:
			c.refusal, c.onlyUsed = skipped{fmt.Errorf("%s uses it, and stays", title)}, true
		case !by.onlyUsed || run.belongsTo(c, by):
			c.refusal, c.onlyUsed = skipped{fmt.Errorf("it was to go before %s, which stays", title)}, by.onlyUsed
		default:
			return false
		}
		run.refused = append(run.refused, c)
		return true
	})
	inDoubt := map[*check]bool{}
	unchecked := slices.DeleteFunc(slices.Clone(run.unreleased), func(c *check) bool { return c.portion != nil })
	run.spread(unchecked, func(by *check, k kept, c *check) bool {
		more := !inDoubt[c] && (k.used || run.belongsTo(c, by))
		inDoubt[c] = inDoubt[c] || more
		return more
	})
	run.unreleased = slices.DeleteFunc(run.unreleased, func(c *check) bool {
		final := c.portion != nil && (c.refusal != nil || !inDoubt[c])
		if final {
			close(c.done)
		}
		return final
	})
}

// spread visits the steps that some others keep, if they are checked and not released. It goes on from each for which visit returns true.
func (run *Run) spread(start []*check, visit func(by *check, k kept, c *check) bool) {
	for from := slices.Clone(start); len(from) > 0; from = from[1:] {
		for _, k := range from[0].keeps {
			if c := run.checkOf(k.step); c.portion != nil && !c.isDone() && visit(from[0], k, c) {
				from = append(from, c)
			}
		}
	}
}

// awaitCheck waits until a step is released, and returns its refusal.
func (run *Run) awaitCheck(i int) error {
	c := run.checkOf(i)
	if c == nil {
		return nil // an undo or a change of tags
	}
	if c.isDone() {
		return c.refusal
	}
	run.report(i, Queued, "waits to be checked")
	select {
	case <-c.done:
		return c.refusal
	case <-run.stopping.Done():
		return skipped{context.Cause(run.stopping)}
	}
}
