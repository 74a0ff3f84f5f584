package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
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
	step  *Step
	node  *Node // as the look before the run found it
	write Write
	takes []Part
	say   func(string)
}

// lastLook refuses a write if anything speaks against it that the review did not cover. A resource
// tells of its own tags and data. Its new users show only in a survey, which all steps share.
func (run *Run) lastLook(c call) error {
	err := run.checkSurvey(c)
	if err == nil {
		err = run.checkItself(c)
	}
	switch {
	case run.stopping.Err() != nil:
		return skipped{context.Cause(run.stopping)}
	case err == nil || errors.Is(err, errVanished):
		return err
	}
	return withheld{err}
}

// concerned returns the resources whose keep would forbid a write: its own, what that is inside, and what goes with it.
func (run *Run) concerned(c call) []*Node {
	all := []*Node{c.node}
	for i := 0; i < len(all); i++ {
		for up := range all[i].above() {
			if !slices.Contains(all, up) {
				all = append(all, up)
			}
		}
	}
	for _, part := range c.takes {
		if n := run.fresh.Node(part.Key); n != nil && !n.deleting {
			all = append(all, n)
		}
	}
	return all
}

func (run *Run) checkItself(c call) error {
	// The look before the run serves for the first few writes.
	trusted := run.looks.Add(1) <= maxWriters && time.Since(run.looked) <= staleAfter
	nodes := slices.DeleteFunc(run.concerned(c), func(n *Node) bool {
		return n != c.node && (n.Info.Attachment || n.Info.Traits.Interface) // nobody tags these, and the survey sees them
	})
	answers := make([]*batch, len(nodes))
	for i := 0; i < len(nodes) && !trusted; i++ {
		answers[i] = run.polls.recent(nodes[i].Resource)
	}
	for i, was := range nodes {
		now, err := was.Resource, error(nil)
		if !trusted {
			now, err = answers[i].await(run.stopping, was.Key)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s could not be checked before the call: %w", c.nameOf(was.item()), err)
		case now == nil && was == c.node:
			return errVanished
		case now == nil:
			continue
		}
		if news := run.newsOf(c, was, now); news != "" {
			return c.refusal(was.item(), news)
		}
	}
	return nil
}

func (c call) nameOf(item Item) string {
	if item.Key == c.node.Key {
		return "it"
	}
	return item.Title
}

func (c call) refusal(changed Item, news string) error {
	return errors.New(c.nameOf(changed) + " has changed during the run: " + news)
}

// newsOf says what speaks against a write in a resource's own description, or returns "".
func (run *Run) newsOf(c call, was *Node, now *Resource) string {
	n := &Node{Resource: now, Info: was.Info, graph: run.fresh, Kept: run.keeper().why(now), DeleteAfter: parkedUntil(now)}
	f := run.fates[was.Key]
	switch {
	case n.Kept != "":
		return "it was marked to be kept: " + n.Kept
	case f == nil:
		return unless(now.TagsUnread == "" || was.TagsUnread != "", "its tags could not be read: "+now.TagsUnread)
	case f.item.replacedBy(now):
		return n.whyReplaced()
	case now.Deleting:
		return ""
	}
	for _, o := range n.objections(byItself{n}) {
		news := run.review.news(f.item, n, o)
		if news != "" && stopsWrite(o.Sort, f.item, true) {
			return news
		}
	}
	if was == c.node && was.Key == c.step.Key {
		if news := c.step.outdatedBy(n); news != "" {
			return news
		}
	}
	return gainedLinks(was.Resource, now)
}

// stopsWrite reports whether a change of some sort that is found during a run must stop a write.
// What only makes AWS refuse is left to AWS, unless data would be emptied first for nothing.
func stopsWrite(sort ObjectionSort, item Item, ownLook bool) bool {
	switch sort {
	case ObjectBlocked:
		return item.Data != ""
	case ObjectProtected, ObjectFixed:
		return false
	case ObjectTagsUnread, ObjectUnknown:
		return ownLook // a survey that fails in part tells nothing new
	}
	return true
}

// gainedLinks tells of the users and members that a resource itself names, and did not before.
func gainedLinks(was, now *Resource) string {
	users := map[Ref]bool{}
	members := 0
	for _, link := range was.Links {
		if link.Relation == Uses && link.Reverse {
			users[link.To] = true
		}
		if link.Relation == Manages && !link.Reverse {
			members--
		}
	}
	for _, link := range now.Links {
		if link.Relation == Uses && link.Reverse && !link.Weak && !users[link.To] {
			return "it has a new user: " + link.To.ID
		}
		if link.Relation == Manages && !link.Reverse {
			members++
		}
	}
	return unless(members <= 0, "it has more members than were reviewed")
}
