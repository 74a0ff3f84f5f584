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
	"unsnarl/graph/plan"
)

// staleAfter is how long a read of a resource can serve as its last look.
const staleAfter = 2 * time.Second

// withheld is the error of a write that was not made because the last look objected.
type withheld struct{ error }

func (e withheld) Unwrap() error { return e.error }

// errVanished means that a resource disappeared before its call was made.
var errVanished = errors.New("it has gone")

// call is one write that a step is about to make.
type call struct {
	step  *plan.Step
	node  *graph.Node // from the look that checked the step, or in an undo from the journal
	write graph.Write
	takes []plan.Part
	say   func(string)
	read  map[graph.Key]*graph.Resource // what the last look found

	// These are for an undo and a park.
	undoStep
	follows bool // it has prerequisites
	end     *fate
	// ready, if set, fills in the write from the resource as the last look found it. An error cancels the write.
	ready func(w *graph.Write, now *graph.Resource) error
}

// lastLook runs just before a write, and refuses it on any objection that the review did not cover. It returns the current resource.
// New tags and data show in a read of the resource itself. New users show only in the survey, which all steps share.
func (run *Run) lastLook(c call) (now *graph.Resource, err error) {
	switch run.Plan.Purpose() {
	case graph.Restore:
		now, err = run.checkKeeps(c)
	case graph.Tag:
		now, err = readTags(run.stopping, run.polls.recent(c.node.Resource), c.node.Key)
	default:
		if err = run.checkSurvey(c); err == nil {
			now, err = run.checkItself(c)
		}
	}
	switch {
	case run.stopping.Err() != nil:
		return nil, skipped{context.Cause(run.stopping)}
	case err == nil || errors.Is(err, errVanished) || errors.As(err, &skipped{}):
		return now, err
	}
	return nil, withheld{err}
}

// checkKeeps is the last look of an undo. The existing resources that the step would change must still exist, and must not be kept.
func (run *Run) checkKeeps(c call) (own *graph.Resource, err error) {
	keeper := run.keeper()
	var answers []*batch
	concerned := slices.Clone(c.changes)
	for _, whole := range concerned {
		answers = append(answers, run.polls.recent(whole.Resource))
	}
	if c.write.Action == graph.Wake || c.write.Action == graph.Mend {
		concerned, answers = append(concerned, &graph.Node{Resource: c.write.Resource}), append(answers, run.polls.inFull(c.write.Resource))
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
			return nil, skipped{errors.New(name + " was kept after the review: " + keeper.WhyUnchanged(now))}
		}
		own = now
	}
	return own, nil
}

// concerned returns the resources on which a keep forbids the write: the call's resource, its parents and managers, and its parts.
func (run *Run) concerned(c call) []*graph.Node {
	all := []*graph.Node{c.node}
	for i := 0; i < len(all); i++ {
		for up := range all[i].WholesAndManagers() {
			if !slices.Contains(all, up) {
				all = append(all, up)
			}
		}
		for _, parent := range all[i].Configures() {
			if !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	for _, part := range c.takes {
		if n := c.node.Graph.Node(part.Key); n != nil && !n.Going {
			all = append(all, n)
		}
	}
	return all
}

func (run *Run) checkItself(c call) (own *graph.Resource, err error) {
	nodes := slices.DeleteFunc(run.concerned(c), func(n *graph.Node) bool {
		return n != c.node && (n.Info.Attachment || n.Info.Interface) // nobody tags these, and the survey covers them
	})
	// The first few writes reuse their portion's look, if that is still fresh. A generic delete is for good, so it always looks.
	p := run.checks[c.step.Key].portion
	trusted := p.looks.Add(1) <= graph.MostWriters && time.Since(p.began) <= staleAfter && !c.node.Generic() &&
		!slices.ContainsFunc(nodes, func(n *graph.Node) bool { return n.TagsIndexed })
	answers := make([]*batch, len(nodes))
	for i := 0; i < len(nodes) && !trusted; i++ {
		if nodes[i] == c.node && run.needsDetails(c) {
			answers[i] = run.polls.inFull(c.node.Resource)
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
		c.read[was.Key] = now
	}
	return own, run.checkOwnTags(c, nodes)
}

// withOwnTags returns a resource as its portion's look found it, but with the tags that the last look read if that look did not.
func (c call) withOwnTags(n *graph.Node) *graph.Resource {
	now := c.read[n.Key]
	if !n.TagsIndexed || now == nil || maps.Equal(n.Tags, now.Tags) {
		return n.Resource
	}
	tagged := *n.Resource
	tagged.Tags = now.Tags
	return &tagged
}

// checkOwnTags checks the step again if the tagging API was behind, since tags also tell of owners, shares and tools.
func (run *Run) checkOwnTags(c call, nodes []*graph.Node) error {
	var retagged []*graph.Resource
	for _, n := range nodes {
		if r := c.withOwnTags(n); r != n.Resource {
			retagged = append(retagged, r)
		}
	}
	if len(retagged) == 0 {
		return nil
	}
	again := newChecker(run.review, c.node.Graph.Update(retagged, nil), run.planned)
	again.check([]plan.Step{run.checks[c.step.Key].step})
	if len(again.changes) > 0 {
		return c.refusal(again.changes[0].item, again.changes[0].news)
	}
	return nil
}

// needsDetails reports whether a last look must read all that a review reads. A park journals the current sizes, for a wake.
// What goes without the data consent, because the review's own reads found it empty, must still be empty.
func (run *Run) needsDetails(c call) bool {
	if c.write.Action == graph.Park {
		return c.node.Info.Parks
	}
	return c.node.MayBeEmpty && c.node.Data == "" && !run.review.allowsData
}

func (c call) nameOf(item graph.Item) string {
	if item.Key == c.node.Key {
		return "it"
	}
	return item.Title
}

func (c call) refusal(changed graph.Item, news string) error {
	if c.step.IndexedTags != "" {
		return skipped{errors.New(c.nameOf(changed) + " is not as it was reviewed: " + news)} // see refusalOf
	}
	return errors.New(c.nameOf(changed) + " has changed during the run: " + news)
}

// newsOf says what in a resource's current description forbids the write, such as a new keep tag, or returns "".
func (run *Run) newsOf(c call, was *graph.Node, now *graph.Resource) string {
	n := &graph.Node{Resource: now, Info: was.Info, Graph: was.Graph, Kept: run.keeper().Why(now), DeleteAfter: now.ParkedUntil()}
	f := run.fates[was.Key]
	switch {
	case n.Kept != "":
		return "it is now kept, since " + n.Kept
	case f == nil:
		return unless(now.TagsUnread == "" || was.TagsUnread != "", "its tags could not be read: "+now.TagsUnread)
	case f.item.ReplacedBy(now):
		return whyReplaced(n)
	case now.Deleting:
		return ""
	}
	for _, o := range run.review.objections(n, graph.ByItself{Node: n}) {
		news := run.review.news(f.item, n, o)
		// This node has no links, so it does not show whether its stack takes it.
		if news != "" && o.Sort != graph.ObjectGeneric && stopsWrite(o.Sort, f.item, true) {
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

// stopsWrite reports whether an objection that appears during a run must stop a write; ownLook is false if the survey found it.
// If AWS would refuse the call anyway, let it, unless the delete would first destroy data, as in emptying a bucket.
// What Cloud Control's delete does first is unknown.
func stopsWrite(sort graph.ObjectionSort, item graph.Item, ownLook bool) bool {
	switch sort {
	case graph.ObjectBlocked:
		return item.Data != "" || item.Identifier != ""
	case graph.ObjectProtected, graph.ObjectFixed:
		return false
	case graph.ObjectTagsUnread, graph.ObjectUnknown, graph.ObjectUnreadUser:
		return ownLook // a failed read in the survey is no evidence of a change
	}
	return true
}

// gainedLinks reports a user or member that is new in the resource's own description, or returns "".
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
