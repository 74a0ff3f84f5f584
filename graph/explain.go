package graph

import (
	"strings"

	"unsnarl/graph/text"
)

// Cause is one line of the answer to "why can't I delete this?".
type Cause struct {
	Depth    int   // 0 for a blocker of the resource itself, 1 for a blocker of that blocker...
	Node     *Node // what to act on; nil for a holder outside the scan
	Sentence string
	Code     string   // the error that AWS would return
	Field    string   // the API field that shows it
	Repeat   bool     // explained further up already
	Commands []string // what removes a holder outside the scan
}

// Causes lists a resource's blockers, and theirs in turn. It stops at limit lines, and reports whether there were more.
func (n *Node) Causes(limit int) (causes []Cause, more bool) {
	seen := map[*Node]bool{n: true}
	var explain func(n *Node, depth int)
	explain = func(n *Node, depth int) {
		for _, h := range n.Outside() {
			causes = append(causes, Cause{Depth: depth, Sentence: h.Sentence(), Commands: h.Script()})
		}
		for _, e := range n.Blockers() {
			more = more || len(causes) >= limit
			if more {
				return
			}
			actor := e.Actor()
			causes = append(causes, Cause{Depth: depth, Node: actor, Sentence: e.Sentence(), Code: text.Clean(e.Code),
				Field: text.Clean(e.Field), Repeat: seen[actor]})
			if !seen[actor] {
				seen[actor] = true
				explain(actor, depth+1)
			}
		}
	}
	explain(n, 0)
	return causes, more
}

// Outside returns the obstacles that are not Blocks links, such as holders outside the scan, kept contents and a fixed part's parent.
func (n *Node) Outside() []Holder {
	var found []Holder
	if whole := n.GoesWith(); whole != nil && !n.Going {
		found = append(found, Holder{ID: whole.ID, Kind: whole.Kind, Reason: "it cannot go alone: it goes with " + whole.Title()})
	}
	if n.WholeNotFound {
		found = append(found, Holder{ID: n.ID, Kind: n.Kind, Reason: n.whyWholeNotFound()})
	}
	for _, inner := range n.WithContents() {
		for _, h := range inner.NamedHolders() {
			h.Reason = text.Clean(h.Reason)
			found = append(found, h)
		}
		if whole := inner.Whole(); n.Kept == "" && inner.Kept != "" && (whole == nil || whole.Kept == "") {
			found = append(found, Holder{ID: inner.ID, Kind: inner.Kind, Reason: inner.Title() + " would go with it, and " + inner.Kept})
		}
	}
	return found
}

// Remarks returns, in sentences, what explains the resource's state apart from its blockers.
func (n *Node) Remarks() []string {
	var all []string
	add := func(before, phrase string) {
		if phrase != "" {
			all = append(all, before+text.Clean(phrase)+".")
		}
	}
	if n.Going {
		add("", "AWS is deleting it, and a plan waits for that")
	}
	add("It is kept, since ", n.Kept)
	if n.Lapsed() {
		add("", "Its keep has lapsed, so renew it or release it: L in the explorer, or unsnarl keep")
	}
	if by := n.ProtectedBy(); by == n {
		add("It has deletion protection, which the unprotect consent lifts: ", n.Protection)
	} else if by != nil {
		add("", "It is part of "+by.Title()+", which has deletion protection")
	}
	if by := n.WithUnreadTags(); by != nil {
		add("The tags of "+by.Title()+" could not be read, so it may be kept: ", by.TagsUnread)
	}
	add("It is not fully known: ", n.Unread)
	for _, gap := range n.GapsWithin() {
		add("Something unseen may hold it: ", gap.String())
	}
	for _, why := range n.UnreadUsers(ByItself{n}.Stays) {
		add("Something unread may hold it: ", why)
	}
	add("Blind spot: ", BlindLine(AddBlindSpots(nil, n.Blind)))
	add("AWS's last attempt to delete it failed: ", n.Failed)
	for _, member := range n.FailedOn {
		all = append(all, "It failed on "+SayHolders([]Holder{member}))
	}
	if len(n.Abandons) > 0 {
		add("", n.AbandonHint())
	}
	if c := n.Controller(); c != nil {
		all = append(all, "It belongs to "+c.Object+" of live "+c.Owner.Title()+", and will come back if it is deleted here. "+
			"The right way to remove it: "+c.Command)
	}
	for _, e := range n.Managers() {
		add("", e.Sentence()+", so delete that instead")
	}
	all = append(all, n.stateRemarks()...)
	if n.State == Ready && n.Info.Settles {
		add("AWS still counts it as in use, and a plan waits until it does not: ", n.Busy)
	} else if !n.Info.Settles {
		add("AWS would refuse a plain delete, so a plan first deals with ", n.Busy)
	}
	add("It holds data: ", n.DataAtRisk())
	if n.Generic() && n.Kept == "" {
		add("Deleting it needs the generic consent: ", GenericRisk)
	}
	if n.FinalSnapshot() {
		add("It is a final snapshot, the way back from a delete, and ", FinalSnapshotRule)
	}
	add("Deleting it breaks something: ", n.SharedOrBreaks())
	for _, e := range n.In {
		if e.Retained {
			add("", e.A.Title()+" is told to retain it, so it goes only if it is named")
		}
	}
	add("It can start by itself: ", n.Starts)
	add("It is in use: ", n.Working)
	for _, note := range n.Notes {
		add("Note: ", note)
	}
	return all
}

// NeedsWholeAccount reports whether the resource has an owner, or may have. Only a full scan shows whether an owner is alive.
func (n *Node) NeedsWholeAccount() bool {
	return n.SelfOrWhole(func(n *Node) bool { return len(n.Claims) > 0 || n.namedOnly() }) != nil
}

// AbandonHint tells the operator what the abandon consent would do to a failed stack.
func (r *Resource) AbandonHint() string {
	return "With --allow abandon it goes, and leaves behind " + text.Clean(strings.Join(r.Abandons, ", "))
}
