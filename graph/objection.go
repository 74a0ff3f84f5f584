package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Objection is a reason not to delete something. The tree, the review and every later look work from the same list.
type Objection struct {
	Sort    ObjectionSort
	Consent Consent // the consent that overrules it, if any does
	Reason  string

	edges    []*Edge // the links from the blockers, users or managers that would stay
	blockers string  // for ObjectBlocked, a sentence for each blocker
}

// ObjectionSort tells objections apart without reading their words.
type ObjectionSort string

const (
	ObjectKept       ObjectionSort = "kept"
	ObjectTagsUnread ObjectionSort = "tags-unread" // so it may be kept
	ObjectFixed      ObjectionSort = "fixed"       // it cannot go alone
	ObjectBlocked    ObjectionSort = "blocked"
	ObjectData       ObjectionSort = "data"
	ObjectUsed       ObjectionSort = "used"
	ObjectManaged    ObjectionSort = "managed"
	ObjectController ObjectionSort = "controller" // a live cluster would bring it back
	ObjectBreaks     ObjectionSort = "breaks"     // something outside the scan uses it
	ObjectProtected  ObjectionSort = "protected"
	ObjectUnknown    ObjectionSort = "unknown"
	ObjectRetained   ObjectionSort = "retained"

	// Only a park raises these.
	ObjectUnstoppable ObjectionSort = "unstoppable"
	ObjectStopLoses   ObjectionSort = "stop-loses"

	// These depend on what was asked for, so only a plan raises them.
	ObjectForeign  ObjectionSort = "foreign"
	ObjectSnapshot ObjectionSort = "snapshot" // its manager decides on a final snapshot, and decides otherwise
	ObjectAbandons ObjectionSort = "abandons"
	ObjectFinal    ObjectionSort = "final-snapshot"
)

// scope is the deletion that objections are raised against.
type scope interface {
	// stays reports whether a resource will still be there afterwards.
	stays(*Node) bool
	// givesUp reports whether a failed stack goes without the members that it could not delete.
	givesUp(*Node) bool
	// survives reports whether something that keeps an owner alive stays.
	survives(*Owner) bool
}

// byItself is the deletion of one resource, with what goes with it.
type byItself struct{ *Node }

func (s byItself) stays(n *Node) bool {
	return !n.deleting && (!n.inside(s.Node) || n.precedes(s.Node))
}

func (byItself) givesUp(*Node) bool { return false }

func (s byItself) survives(o *Owner) bool { return o.survives(s.stays) }

type objections []Objection

func (all *objections) add(sort ObjectionSort, consent Consent, reason string, edges ...*Edge) {
	*all = append(*all, Objection{Sort: sort, Consent: consent, Reason: reason, edges: edges})
}

func (n *Node) objections(s scope) objections {
	alone := n.hasWholeThat(s.stays)
	if o := n.veto(alone); o.Sort != "" {
		return objections{o}
	}
	var all objections
	n.objectBlocked(s, &all)
	if lost := n.loses(); lost != "" {
		all.add(ObjectData, Data, "it holds data: "+lost)
	}
	n.objectUsed(s, alone, &all)
	n.objectRemade(s, &all)
	if n.Breaks != "" {
		all.add(ObjectBreaks, Breakage, text.Clean(n.Breaks))
	}
	switch by := n.protectedBy(); {
	case by == n:
		all.add(ObjectProtected, Unprotect, "it has deletion protection ("+text.Clean(n.Protection)+")")
	case by != nil && alone:
		all.add(ObjectProtected, Unprotect, "it is part of "+by.Title()+", which has deletion protection")
	}
	switch {
	case len(n.Gaps) > 0 && n.Fixed && n.Whole() == nil:
		all.add(ObjectUnknown, "", "what it goes with is unknown: "+n.Gaps[0].String())
	case len(n.Gaps) > 0:
		all.add(ObjectUnknown, Gaps, "what holds it is unknown: "+n.Gaps[0].String())
	case n.Unread != "":
		all.add(ObjectUnknown, Gaps, "it is not fully known: "+text.Clean(n.Unread))
	}
	return all
}

// veto returns the objection that makes all others beside the point, if there is one.
func (n *Node) veto(alone bool) Objection {
	switch {
	case n.Kept != "":
		return Objection{Sort: ObjectKept, Reason: n.Kept}
	case n.TagsUnread != "":
		reason := "its tags could not be read, so it may be tagged " + KeepTag + ": " + text.Clean(n.TagsUnread)
		return Objection{Sort: ObjectTagsUnread, Reason: reason}
	case alone && n.tagsUnread() != nil:
		return Objection{Sort: ObjectTagsUnread, Reason: "the tags of " + n.tagsUnread().Title() + " could not be read, so it may be kept"}
	case n.Fixed && alone:
		return Objection{Sort: ObjectFixed, Reason: "it cannot go alone: it goes with " + n.Whole().Title()}
	case n.ownerless:
		return Objection{Sort: ObjectFixed, Reason: n.ownerNotFound()}
	case n.Fixed && n.Whole() == nil && len(n.Gaps) == 0:
		return Objection{Sort: ObjectFixed, Reason: "it cannot go alone, and what it goes with was not found"}
	}
	return Objection{}
}

func (n *Node) ownerNotFound() string {
	return "owner not found: a service still has it attached. If its owner was deleted just now, AWS removes it, typically in " +
		text.About(n.Linger) + ", and a rerun will pass; otherwise it serves something that is out of sight"
}

// fewReasons is how many blockers are explained one by one.
const fewReasons = 3

func (n *Node) objectBlocked(s scope, all *objections) {
	var edges []*Edge
	for _, e := range n.in {
		if e.blocking() && s.stays(e.A) && e.A.Kind != Unsupported && (!s.givesUp(n) || !n.abandons(e.A)) {
			edges = append(edges, e)
		}
	}
	edges = distinct(edges)
	var reasons []string
	for _, e := range edges[:min(len(edges), fewReasons)] {
		reason := e.Sentence()
		switch {
		case e.A.ownerless:
			reason += " (" + e.A.ownerNotFound() + ")"
		case e.A.Account != n.Account:
			reason += " (in account " + text.Clean(e.A.Account) + ")"
		case e.Boundary:
			reason += " (a subtree never takes that, so choose it too)"
		}
		reasons = append(reasons, reason)
	}
	if len(edges) > fewReasons {
		reasons = append(reasons, "and more: "+Tally(actors(edges[fewReasons:])))
	}
	for _, h := range n.Holders {
		reasons = append(reasons, text.Clean(h.Reason))
	}
	if len(reasons) > 0 {
		blockers := strings.Join(reasons, "; ")
		*all = append(*all, Objection{Sort: ObjectBlocked, Reason: "it is blocked: " + blockers, blockers: blockers, edges: edges})
	}
}

func (n *Node) objectUsed(s scope, alone bool, all *objections) {
	var edges []*Edge
	gather := func(used *Node) {
		for _, e := range used.in {
			if e.Relation == Uses && s.stays(e.A) {
				edges = append(edges, e)
			}
		}
	}
	gather(n)
	// Taking an attachment from a survivor is felt by that survivor's users too.
	// Skip a VPC's users: whatever needs its gateway has its own link, through a route.
	if alone && n.binds() && !n.Whole().Info.Network {
		gather(n.Whole())
	}
	if len(edges) == 0 {
		return
	}
	reason := "it is used by " + titles(actors(distinct(slices.Clone(edges))))
	if n.Info.Global && len(n.Notes) > 0 {
		reason += "; " + text.Clean(n.Notes[0])
	}
	all.add(ObjectUsed, Breakage, reason, edges...)
}

// binds reports whether the resource is an attachment that its whole relies on.
func (n *Node) binds() bool { return n.Info.Attachment && !n.Info.Severable }

// objectRemade speaks for what made the resource, and would bring it back or wants it to stay.
func (n *Node) objectRemade(s scope, all *objections) {
	for _, e := range n.in {
		switch {
		case e.Retained:
			all.add(ObjectRetained, "", e.A.Title()+" is told to retain it; name it by its id to delete it")
		case e.Relation == Manages && s.stays(e.A):
			all.add(ObjectManaged, Breakage, e.A.Title()+" stays and manages it", e)
		}
	}
	if c := n.Controller(); c != nil && s.survives(c.Owner) {
		all.add(ObjectController, Breakage, c.Sentence())
	}
}

func (n *Node) retained() bool {
	return slices.ContainsFunc(n.in, func(e *Edge) bool { return e.Retained })
}

// abandons reports whether a member is among those that a failed stack would leave behind.
func (n *Node) abandons(member *Node) bool {
	return slices.ContainsFunc(n.AbandonIDs, func(id string) bool {
		return id != "" && (id == member.ID || id == member.ARN || slices.Contains(member.Aliases, id))
	})
}

func actors(edges []*Edge) []*Node {
	nodes := make([]*Node, len(edges))
	for i, e := range edges {
		nodes[i] = e.Actor()
	}
	return nodes
}
