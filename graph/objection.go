package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Objection is a reason not to delete a resource. The tree, the review and the checks during a run all use the same objections.
type Objection struct {
	Sort    ObjectionSort
	Consent Consent // the consent that overrules it, if any does
	Reason  string

	Edges    []*Edge // the links from the blockers, users or managers that would survive
	Blockers string  // for ObjectBlocked, a sentence for each blocker
}

// ObjectionSort identifies an objection, so that no code need parse its Reason.
type ObjectionSort string

const (
	ObjectKept       ObjectionSort = "kept"
	ObjectTagsUnread ObjectionSort = "tags-unread" // so it may be kept
	ObjectFixed      ObjectionSort = "fixed"       // it can be deleted only with its parent
	ObjectBlocked    ObjectionSort = "blocked"
	ObjectData       ObjectionSort = "data"
	ObjectUsed       ObjectionSort = "used"
	ObjectManaged    ObjectionSort = "managed"
	ObjectInState    ObjectionSort = "in-state"   // a state that was not chosen manages it, or relies on it
	ObjectController ObjectionSort = "controller" // a live cluster would re-create it
	ObjectBreaks     ObjectionSort = "breaks"     // something outside the scan uses it
	ObjectProtected  ObjectionSort = "protected"
	ObjectUnknown    ObjectionSort = "unknown"
	ObjectUnreadUser ObjectionSort = "unread-user" // a survivor that could not be read may block or use it
	ObjectRetained   ObjectionSort = "retained"
	ObjectGeneric    ObjectionSort = "generic"

	// Only a park raises these.
	ObjectUnstoppable ObjectionSort = "unstoppable"
	ObjectStopLoses   ObjectionSort = "stop-loses"

	// These depend on the selection and the flags, so only a plan raises them.
	ObjectForeign  ObjectionSort = "foreign"
	ObjectSnapshot ObjectionSort = "snapshot" // its stack's DeletionPolicy contradicts the choice of a final snapshot
	ObjectAbandons ObjectionSort = "abandons"
	ObjectFinal    ObjectionSort = "final-snapshot"
	ObjectSelected ObjectionSort = "selected" // --blockers leaves it to the tool that owns it
	ObjectSpared   ObjectionSort = "spared"   // it is among the newest of its family
)

// Removal is the deletion that objections are raised against.
type Removal interface {
	// Stays reports whether a resource is a survivor.
	Stays(*Node) bool
	// GivesUp reports whether a failed stack is deleted without the members that it could not delete.
	GivesUp(*Node) bool
	// Survives reports whether any resource that keeps an owner alive is a survivor.
	Survives(*Owner) bool
}

// ByItself is the Removal of one resource, with its parts and members.
type ByItself struct{ *Node }

func (s ByItself) Stays(n *Node) bool {
	return !n.Going && (!n.Inside(s.Node) || n.MustPrecede(s.Node))
}

func (ByItself) GivesUp(*Node) bool { return false }

func (s ByItself) Survives(o *Owner) bool { return o.survives(s.Stays) }

type Objections []Objection

func (all *Objections) Add(sort ObjectionSort, consent Consent, reason string, edges ...*Edge) {
	*all = append(*all, Objection{Sort: sort, Consent: consent, Reason: reason, Edges: edges})
}

// ObjectionsToDelete returns the reasons not to delete the resource as part of s.
func (n *Node) ObjectionsToDelete(s Removal) Objections {
	alone := n.HasWholeThat(s.Stays)
	if o := n.veto(alone); o.Sort != "" {
		return Objections{o}
	}
	var all Objections
	n.objectBlocked(s, &all)
	if n.Generic() && !n.GoesWithItsStack(s.Stays) {
		all.Add(ObjectGeneric, Generic, GenericRisk)
	}
	if lost := n.DataAtRisk(); lost != "" {
		all.Add(ObjectData, Data, "it holds data: "+lost)
	}
	n.objectUsed(s, alone, &all)
	n.objectForManagers(s, &all)
	all = append(all, n.ObjectionsOfStates(s)...)
	if breaks := n.SharedOrBreaks(); breaks != "" {
		all.Add(ObjectBreaks, Breakage, text.Clean(breaks))
	}
	switch by := n.ProtectedBy(); {
	case by == n:
		all.Add(ObjectProtected, Unprotect, "it has deletion protection ("+text.Clean(n.Protection)+")")
	case by != nil && alone:
		all.Add(ObjectProtected, Unprotect, "it is part of "+by.Title()+", which has deletion protection")
	}
	switch {
	case len(n.Gaps) > 0 && n.Fixed && n.Whole() == nil:
		all.Add(ObjectUnknown, "", "what it goes with is unknown: "+n.Gaps[0].String())
	case len(n.Gaps) > 0:
		all.Add(ObjectUnknown, Gaps, "what holds it is unknown: "+n.Gaps[0].String())
	case n.Unread != "":
		all.Add(ObjectUnknown, Gaps, "it is not fully known: "+text.Clean(n.Unread))
	}
	if unread := n.UnreadUsers(s.Stays); len(unread) > 0 {
		all.Add(ObjectUnreadUser, Gaps, text.Clean(strings.Join(unread, "; ")))
	}
	return all
}

// veto returns an objection that no consent lifts and that makes the others irrelevant, if any. alone means that a parent survives.
func (n *Node) veto(alone bool) Objection {
	switch {
	case n.Kept != "":
		return Objection{Sort: ObjectKept, Reason: n.Kept}
	case n.TagsUnread != "":
		reason := "its tags could not be read, so it may be tagged " + KeepTag + ": " + text.Clean(n.TagsUnread)
		return Objection{Sort: ObjectTagsUnread, Reason: reason}
	case (alone || n.Generic()) && n.WithUnreadTags() != nil:
		return Objection{Sort: ObjectTagsUnread, Reason: "the tags of " + n.WithUnreadTags().Title() + " could not be read, so it may be kept"}
	case n.Fixed && alone:
		return Objection{Sort: ObjectFixed, Reason: "it cannot go alone: it goes with " + n.Whole().Title()}
	case n.WholeNotFound:
		return Objection{Sort: ObjectFixed, Reason: n.whyWholeNotFound()}
	case n.Fixed && n.Whole() == nil && len(n.Gaps) == 0:
		return Objection{Sort: ObjectFixed, Reason: "it cannot go alone, and what it goes with was not found"}
	}
	return Objection{}
}

func (n *Node) whyWholeNotFound() string {
	return "owner not found: a service still has it attached. If its owner was deleted just now, AWS removes it, typically in " +
		text.About(n.Linger) + ", and a rerun will pass; otherwise it serves something that unsnarl cannot see"
}

// fewReasons is how many blockers are explained one by one.
const fewReasons = 3

func (n *Node) objectBlocked(s Removal, all *Objections) {
	var edges []*Edge
	for _, e := range n.In {
		// A stray counts only if AWS is known to refuse for it. A stack deletes its own.
		blocks := e.Blocking() && (!e.A.Stray() || e.Code != "") || e.takesKeptSetting()
		if blocks && s.Stays(e.A) && (!s.GivesUp(n) || !n.WouldAbandon(e.A)) {
			edges = append(edges, e)
		}
	}
	edges = OnePerActor(edges)
	var reasons []string
	for _, e := range edges[:min(len(edges), fewReasons)] {
		reason := e.Sentence()
		switch {
		case e.A.WholeNotFound:
			reason += " (" + e.A.whyWholeNotFound() + ")"
		case e.A.Account != n.Account:
			reason += " (in account " + text.Clean(e.A.Account) + ")"
		case e.A.Stray():
			reason += ": " + SayHolders(e.A.Holders)
		case e.takesKeptSetting():
			reason += ", and is kept"
		case e.Boundary:
			reason += " (a subtree never takes that, so choose it too)"
		}
		reasons = append(reasons, reason)
	}
	if len(edges) > fewReasons {
		reasons = append(reasons, "and more: "+Tally(Actors(edges[fewReasons:])))
	}
	if len(n.Holders) > 0 {
		reasons = append(reasons, SayHolders(n.NamedHolders()))
	}
	if len(reasons) > 0 {
		blockers := strings.Join(reasons, "; ")
		*all = append(*all, Objection{Sort: ObjectBlocked, Reason: "it is blocked: " + blockers, Blockers: blockers, Edges: edges})
	}
}

func (n *Node) objectUsed(s Removal, alone bool, all *Objections) {
	var edges []*Edge
	gather := func(used *Node) {
		for _, e := range used.In {
			if e.Relation == Uses && s.Stays(e.A) {
				edges = append(edges, e)
			}
		}
	}
	gather(n)
	// Detaching from a survivor affects the survivor's users too: detaching a policy affects every user of the role.
	// Skip a VPC's users: whatever needs its gateway has its own link, through a route.
	if alone && n.ServesItsWhole() && !n.Whole().Info.Network {
		gather(n.Whole())
	}
	if len(edges) == 0 {
		return
	}
	reason := "it is used by " + Titles(Actors(OnePerActor(slices.Clone(edges))))
	if n.Info.Global && len(n.Notes) > 0 {
		reason += "; " + text.Clean(n.Notes[0])
	}
	all.Add(ObjectUsed, Breakage, reason, edges...)
}

// ServesItsWhole reports whether the resource is an attachment that its parent relies on, as a role does on an attached policy.
func (n *Node) ServesItsWhole() bool { return n.Info.Attachment && !n.Info.Severable }

// objectForManagers objects if a stack retains the resource, or if a surviving manager or controller would re-create it.
func (n *Node) objectForManagers(s Removal, all *Objections) {
	for _, e := range n.In {
		switch {
		case e.Retained:
			all.Add(ObjectRetained, "", e.A.Title()+" is told to retain it; name it by its id to delete it")
		case e.Relation == Manages && s.Stays(e.A):
			all.Add(ObjectManaged, Breakage, e.A.Title()+" stays and manages it", e)
		}
	}
	if c := n.Controller(); c != nil && s.Survives(c.Owner) {
		all.Add(ObjectController, Breakage, c.Sentence())
	}
}

// Retained reports whether a stack is set to leave the resource behind when the stack is deleted.
func (n *Node) Retained() bool {
	return slices.ContainsFunc(n.In, func(e *Edge) bool { return e.Retained })
}

// WouldAbandon reports whether a member is among those that a failed stack would leave behind.
func (n *Node) WouldAbandon(member *Node) bool {
	return slices.ContainsFunc(n.AbandonIDs, func(id string) bool {
		return id != "" && (id == member.ID || id == member.ARN || slices.Contains(member.Aliases, id))
	})
}

func Actors(edges []*Edge) []*Node {
	nodes := make([]*Node, len(edges))
	for i, e := range edges {
		nodes[i] = e.Actor()
	}
	return nodes
}
