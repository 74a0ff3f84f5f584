package graph

import (
	"fmt"
	"slices"
	"strings"
)

// DriftError says how the account differs from the plan that was reviewed.
type DriftError struct{ Changes []string }

func (e *DriftError) Error() string {
	return "the account has changed since the plan was made, so nothing was deleted:\n  " + strings.Join(e.Changes, "\n  ")
}

// recheck holds a plan against a fresh graph. It returns the steps to run:
// the plan's own, with waits for whatever has started to go since.
func recheck(p *Plan, fresh *Graph) ([]Step, error) {
	c := checker{fresh: fresh, planned: map[Key]bool{}, accepted: map[Key]bool{}, lifted: map[Key]bool{}}
	for _, item := range p.Items() {
		c.planned[item.Key] = true
	}
	for _, key := range p.Accepted {
		c.accepted[key] = true
	}
	for _, h := range p.Consented {
		c.lifted[h.Key] = c.lifted[h.Key] || h.Consent == Unprotect
	}
	steps := slices.Clone(p.Steps)
	for i := range steps {
		s := &steps[i]
		s.After, s.Takes = slices.Clone(s.After), slices.Clone(s.Takes)
		if s.Action == Lift {
			continue
		}
		c.check(s, s.Item)
		for j := 0; j < len(s.Takes); j++ {
			c.check(s, s.Takes[j].Item)
		}
	}
	if len(c.changes) > 0 {
		return nil, &DriftError{c.changes}
	}
	return append(steps, c.waits...), nil
}

type checker struct {
	fresh                     *Graph
	planned, accepted, lifted map[Key]bool
	changes                   []string
	waits                     []Step
}

func (c *checker) changed(item Item, format string, args ...any) {
	c.changes = append(c.changes, Clean(item.Title)+": "+fmt.Sprintf(format, args...))
}

func (c *checker) check(s *Step, item Item) {
	n := c.fresh.Node(item.Key)
	if n == nil {
		if gap := c.fresh.gapFor(item.Key); gap != nil {
			c.changed(item, "it cannot be checked: %s", gap)
		}
		return
	}
	if item.replacedBy(n.Resource) {
		c.changed(item, "it was re-created, and the new one was not reviewed")
		return
	}
	if n.deleting || s.Action == Await {
		return
	}
	switch {
	case n.Kept != "":
		c.changed(item, "it is now kept: %s", n.Kept)
	case n.Shared && !item.Shared:
		c.changed(item, "it is now tagged as shared")
	case n.tagsUnread() != nil:
		c.changed(item, "tags could not be read: %s", Clean(n.tagsUnread().TagsUnread))
	case n.protectedBy() != nil && !c.lifted[n.Key] && !c.lifted[n.protectedBy().Key]:
		c.changed(item, "it now has deletion protection")
	case n.loses() != "" && item.Data == "":
		c.changed(item, "it now holds data: %s", n.loses())
	case len(n.Gaps) > 0 && !item.Unknown:
		c.changed(item, "what holds it is now unknown: %s", n.Gaps[0])
	case n.Unread != "" && !item.Unknown:
		c.changed(item, "it could not be read: %s", Clean(n.Unread))
	case len(n.Holders) > 0:
		c.changed(item, "it has a new blocker: %s", Clean(n.Holders[0].Reason))
	}
	for _, e := range n.in {
		c.checkLink(s, item, e)
	}
	for inner, e := range n.below() {
		switch {
		case c.planned[inner.Key] || inner.Kind == Unsupported || inner.hasWholeThat(func(w *Node) bool { return !c.planned[w.Key] && inner.Fixed }):
		case inner.deleting || inner.loses() == "" && (inner.Fixed && inner.Kind == kindInterface || c.churns(e)):
			c.planned[inner.Key] = true
			s.Takes = append(s.Takes, Part{inner.item(), n.Key})
		default:
			c.changed(item, "%s is new, and would go with it", inner.Title())
		}
	}
}

// churns reports whether a part comes and goes by itself, as the tasks of a
// service do with all that is part of them.
func (c *checker) churns(e *Edge) bool {
	return e.Relation == Manages && !e.Guard || e.A.Fixed && slices.ContainsFunc(e.B.Managers(), func(m *Edge) bool { return !m.Guard })
}

func (c *checker) checkLink(s *Step, item Item, e *Edge) {
	other := e.A
	switch {
	case e.Relation == PartOf || e.Relation == Blocks && e.Loose:
	case other.deleting && e.blocking() && !other.inside(e.B) && !slices.Contains(s.After, other.Key):
		if !c.planned[other.Key] {
			c.planned[other.Key] = true
			c.waits = append(c.waits, Step{Action: Await, Item: other.item(), Verb: other.Info.Verb})
		}
		if slices.ContainsFunc(c.waits, func(w Step) bool { return w.Key == other.Key }) {
			s.After = append(s.After, other.Key)
		}
	case other.deleting || c.planned[other.Key] || e.Relation != Blocks && c.accepted[other.Key]:
	case c.goesAnyway(other):
	case e.Relation == Blocks:
		c.changed(item, "it has a new blocker: %s", e.Sentence())
	default:
		c.changed(item, "it has a new user: %s", e.Sentence())
	}
}

// goesAnyway reports whether a newcomer is a part of something in the plan.
// Whether that is a change is judged at its whole.
func (c *checker) goesAnyway(n *Node) bool {
	for depth := 0; n != nil && depth < maxDepth; depth++ {
		var next *Node
		for up := range n.above() {
			if c.planned[up.Key] {
				return true
			}
			next = up
		}
		n = next
	}
	return false
}

// replacedBy reports whether a resource with the item's key is a newer one.
func (item Item) replacedBy(r *Resource) bool {
	return item.Version != r.Version || !item.Created.IsZero() && !r.Created.IsZero() && !item.Created.Equal(r.Created)
}
