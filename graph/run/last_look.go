package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// staleAfter is how old a look at a resource may be when its call is made.
const staleAfter = 2 * time.Second

// withheld is why the last look stopped a write.
type withheld struct{ error }

func (e withheld) Unwrap() error { return e.error }

// errVanished means that a resource went by itself before its call.
var errVanished = errors.New("it has gone")

// call is one write that a step is about to make.
type call struct {
	step  *plan.Step
	node  *graph.Node // as the look before the run found it, or in an undo as the journal has it
	write graph.Write
	takes []plan.Part
	say   func(string)

	// These are for an undo and a park.
	undoStep
	follows bool // it waited for another step
	end     *fate
	// ready, if it is set, completes the write from the resource as the last look found it.
	ready func(w *graph.Write, now *graph.Resource) error
}

// lastLook refuses a write if anything speaks against it that the review did not cover. A resource tells of its own tags and data.
// Its new users show only in a survey, which all steps share. It returns the resource as it is now.
func (run *Run) lastLook(c call) (now *graph.Resource, err error) {
	if run.Plan.Purpose() == graph.Restore {
		now, err = run.checkKeeps(c)
	} else if err = run.checkSurvey(c); err == nil {
		now, err = run.checkItself(c)
	}
	switch {
	case run.stopping.Err() != nil:
		return nil, skipped{context.Cause(run.stopping)}
	case err == nil || errors.Is(err, errVanished) || errors.As(err, &skipped{}):
		return now, err
	}
	return nil, withheld{err}
}

// checkKeeps is the last look of an undo, which takes nothing away. It looks at what the step would change that was never deleted.
func (run *Run) checkKeeps(c call) (own *graph.Resource, err error) {
	keeper := run.keeper()
	var answers []*batch
	concerned := slices.Clone(c.changes)
	for _, whole := range concerned {
		answers = append(answers, run.polls.recent(whole.Resource))
	}
	if c.write.Action == graph.Wake || c.write.Action == graph.Mend {
		concerned, answers = append(concerned, &graph.Node{Resource: c.write.Resource}), append(answers, run.polls.inWhole(c.write.Resource))
	}
	for i, was := range concerned {
		name := "it"
		if i < len(c.changes) {
			name = was.Title()
		}
		now, err := answers[i].await(run.stopping, was.Key)
		if err == nil && now != nil && cmp.Or(now.TagsUnread, now.Unread) != "" {
			err = errors.New(cmp.Or(now.TagsUnread, now.Unread))
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s could not be checked before the call: %w", name, err)
		case now == nil:
			return nil, skipped{errors.New(name + " has been deleted")}
		case keeper.WhyUnchanged(now) != "":
			return nil, skipped{errors.New(name + " has been kept since the review: " + keeper.WhyUnchanged(now))}
		}
		own = now
	}
	return own, nil
}

// concerned returns the resources whose keep would forbid a write: its own, what that is inside, and what goes with it.
func (run *Run) concerned(c call) []*graph.Node {
	all := []*graph.Node{c.node}
	for i := 0; i < len(all); i++ {
		for up := range all[i].WholesAndManagers() {
			if !slices.Contains(all, up) {
				all = append(all, up)
			}
		}
	}
	for _, part := range c.takes {
		if n := run.fresh.Node(part.Key); n != nil && !n.Going {
			all = append(all, n)
		}
	}
	return all
}

func (run *Run) checkItself(c call) (own *graph.Resource, err error) {
	// The look before the run serves for the first few writes.
	trusted := run.looks.Add(1) <= maxWriters && time.Since(run.looked) <= staleAfter
	nodes := slices.DeleteFunc(run.concerned(c), func(n *graph.Node) bool {
		return n != c.node && (n.Info.Attachment || n.Info.Interface) // nobody tags these, and the survey sees them
	})
	answers := make([]*batch, len(nodes))
	for i := 0; i < len(nodes) && !trusted; i++ {
		if nodes[i] == c.node && c.write.Action == graph.Park && c.node.Info.Parks {
			answers[i] = run.polls.inWhole(c.node.Resource) // a wake needs the sizes that it has now
		} else {
			answers[i] = run.polls.recent(nodes[i].Resource)
		}
	}
	for i, was := range nodes {
		now, err := was.Resource, error(nil)
		if !trusted {
			now, err = answers[i].await(run.stopping, was.Key)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s could not be checked before the call: %w", c.nameOf(was.Item()), err)
		case now == nil && was == c.node:
			return nil, errVanished
		case now == nil:
			continue
		case was == c.node:
			own = now
		}
		if news := run.newsOf(c, was, now); news != "" {
			return nil, c.refusal(was.Item(), news)
		}
	}
	return own, nil
}

func (c call) nameOf(item graph.Item) string {
	if item.Key == c.node.Key {
		return "it"
	}
	return item.Title
}

func (c call) refusal(changed graph.Item, news string) error {
	return errors.New(c.nameOf(changed) + " has changed during the run: " + news)
}

// newsOf says what speaks against a write in a resource's own description, or returns "".
func (run *Run) newsOf(c call, was *graph.Node, now *graph.Resource) string {
	n := &graph.Node{Resource: now, Info: was.Info, Graph: run.fresh, Kept: run.keeper().Why(now), DeleteAfter: now.ParkedUntil()}
	f := run.fates[was.Key]
	switch {
	case n.Kept != "":
		return "it was marked to be kept: " + n.Kept
	case f == nil:
		return unless(now.TagsUnread == "" || was.TagsUnread != "", "its tags could not be read: "+now.TagsUnread)
	case f.item.ReplacedBy(now):
		return whyReplaced(n)
	case now.Deleting:
		return ""
	}
	for _, o := range run.review.objections(n, graph.ByItself{n}) {
		news := run.review.news(f.item, n, o)
		if news != "" && stopsWrite(o.Sort, f.item, true) {
			return news
		}
	}
	if was == c.node && was.Key == c.step.Key {
		if news := whyOutdated(c.step, n); news != "" {
			return news
		}
	}
	return gainedLinks(was.Resource, now)
}

// stopsWrite reports whether a change of some sort that is found during a run must stop a write.
// What only makes AWS refuse is left to AWS, unless data would be emptied first for nothing.
func stopsWrite(sort graph.ObjectionSort, item graph.Item, ownLook bool) bool {
	switch sort {
	case graph.ObjectBlocked:
		return item.Data != ""
	case graph.ObjectProtected, graph.ObjectFixed:
		return false
	case graph.ObjectTagsUnread, graph.ObjectUnknown:
		return ownLook // a survey that fails in part tells nothing new
	}
	return true
}

// gainedLinks tells of the users and members that a resource itself names, and did not before.
func gainedLinks(was, now *graph.Resource) string {
	users := map[graph.Ref]bool{}
	members := 0
	for _, link := range was.Links {
		if link.Relation == graph.Uses && link.Reverse {
			users[link.To] = true
		}
		if link.Relation == graph.Manages && !link.Reverse {
			members--
		}
	}
	for _, link := range now.Links {
		if link.Relation == graph.Uses && link.Reverse && !link.Weak && !users[link.To] {
			return "it has a new user: " + link.To.ID
		}
		if link.Relation == graph.Manages && !link.Reverse {
			members++
		}
	}
	return unless(members <= 0, "it has more members than were reviewed")
}
