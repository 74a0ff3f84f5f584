package run

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

// outlook is what an undo will do about a resource.
type outlook int

const (
	undecided outlook = iota
	comesBack
	isThere  // it was never deleted, or is back already
	isMended // its delete stopped half-way, and the undo repairs it
	staysOut // it cannot be restored
)

// follows returns the resource whose restore also re-creates n, or nil. It is nil for a parked resource, which was never deleted.
func (u *undoPlanner) follows(n *graph.Node) *graph.Node {
	if u.pasts[n].action == graph.Park {
		return nil
	}
	return recovery.RestoredWith(n)
}

// refilled reports whether AWS creates n with its parent, like a default security group. An undo puts the old settings into the new one.
func refilled(n *graph.Node) bool { return n.Fixed && n.Info.Refilled }

func (u *undoPlanner) decide(n *graph.Node) outlook {
	if u.outlooks[n] == undecided {
		u.outlooks[n] = comesBack // ends a cycle of links: each resource assumes that the others are restored
		u.outlooks[n] = u.judge(n)
	}
	return u.outlooks[n]
}

func (u *undoPlanner) judge(n *graph.Node) outlook {
	p := u.pasts[n]
	there := u.now.Node(n.Key)
	if p.action == graph.Park {
		return u.judgeParked(n, there)
	}
	leader := u.follows(n)
	switch {
	case p.back:
		return u.judgeRestored(n, there)
	case u.stayed(n, there) && (p.lifted || leader == nil && !n.Fixed):
		return u.judgeStayed(n, there)
	case p.action == graph.Lift:
		return isThere // its delete was never begun
	case leader != nil:
		return u.decide(leader)
	case n.Fixed && !refilled(n):
		return isThere // a fixed part whose parent is already restored, or was not deleted by this run
	case refilled(n) && n.Whole() != nil && u.decide(n.Whole()) != comesBack:
		return u.decide(n.Whole())
	case refilled(n) && n.Whole() != nil:
		return u.judgeGone(n)
	case p.made != nil, refilled(n) && there != nil:
		return comesBack
	case n.Whole() != nil && u.decide(n.Whole()) == staysOut:
		return staysOut // the plan gives the reason for its parent only
	}
	return u.judgeGone(n)
}

// stayed reports whether the original resource still exists. AWS may accept a delete and then fail to carry it out.
func (u *undoPlanner) stayed(n, there *graph.Node) bool {
	p := u.pasts[n]
	if there == nil || there.Going || n.Item().ReplacedBy(there.Resource) || p.made != nil || !p.unanswered.IsZero() {
		return false
	}
	return !p.sure || there.Failed != "" || !n.Created.IsZero() && time.Since(p.at) > settleFor
}

// judgeStayed decides whether to mend a resource that still exists, although its delete may have begun.
func (u *undoPlanner) judgeStayed(n, there *graph.Node) outlook {
	p := u.pasts[n]
	hadCredentials := n.Info.Principal && n.Lacks+n.Caveat != ""
	if p.writes > 0 && p.action == graph.Delete && (n.Data != "" || hadCredentials) && n.Info.HalfLoses != "" {
		u.plan.Lost = append(u.plan.Lost, plan.Hold{Item: n.Item(), Reason: "its delete was begun, so it may have lost " + n.Info.HalfLoses})
	}
	if p.writes == 0 || !n.Info.Mends && !p.lifted {
		return isThere
	}
	reason := u.whyKept(there)
	if g := u.missingGuard(n); reason == "" && n.Info.Closes && g != nil {
		reason = text.Clean("it would be without " + g.Phrase())
	}
	if reason != "" {
		u.plan.Held = append(u.plan.Held, plan.Hold{Item: n.Item(), Reason: "its delete was begun, and it is not mended, since " + reason})
		return isThere
	}
	return isMended
}

// judgeRestored is for a copy that an earlier undo has yet to open or wake. Someone may since have opened it, or deleted it again.
func (u *undoPlanner) judgeRestored(n, there *graph.Node) outlook {
	p := u.pasts[n]
	switch {
	case there == nil && u.now.GapFor(n.Key) == nil:
		p.closed, p.parking = false, nil
	case there != nil && !there.Closed:
		p.closed = false
	}
	return isThere
}

func (u *undoPlanner) judgeGone(n *graph.Node) outlook {
	item := n.Item()
	reason := u.whyForGood(n)
	if reason != "" {
		u.forGood[n] = true
		u.plan.Lost = append(u.plan.Lost, plan.Hold{Item: item, Reason: text.Clean(reason)})
		return staysOut
	}
	reason = u.whyHeld(n)
	if reason != "" {
		u.plan.Held = append(u.plan.Held, plan.Hold{Item: item, Reason: reason})
		return staysOut
	}
	return comesBack
}

func (u *undoPlanner) whyForGood(n *graph.Node) string {
	p := u.pasts[n]
	switch {
	case n.ForGood != "":
		return n.ForGood
	case recovery.EndsWithItsStack(n):
		return "its stack deleted it with no time for recovery"
	case n.Info.Reversal == "" || n.Info.Reversal == graph.ForGood:
		return "no " + n.Noun() + " can be restored"
	case n.Recycled != "":
	case n.Info.Reversal == graph.FromSnapshot && p.unnamed:
		return "the journal does not say what its final snapshot is called; restore it from that by hand"
	case n.Info.Reversal == graph.FromSnapshot && p.snapshot == "" && recovery.NeedsSnapshot(n):
		return "no final snapshot of it was taken"
	}
	for _, needed := range u.needs(n) {
		if u.decide(needed) == staysOut && u.forGood[needed] {
			return "it needs " + needed.Title() + ", which does not come back"
		}
	}
	return ""
}

func (u *undoPlanner) whyHeld(n *graph.Node) string {
	reason := u.whyHomeless(n)
	if !refilled(n) {
		reason = cmp.Or(u.whyTaken(n), reason)
	}
	if reason != "" || n.Info.Closes {
		return reason
	}
	return u.whyUnguarded(n)
}

// whyUnguarded names a guard of n that will not be restored, and says what to do. It returns "" if there is none.
func (u *undoPlanner) whyUnguarded(n *graph.Node) string {
	g := u.missingGuard(n)
	if g == nil {
		return ""
	}
	return text.Clean("it stays out of service without " + g.Phrase() + "; make that again, and then repeat the undo")
}

func (u *undoPlanner) missingGuard(n *graph.Node) *recovery.Guard {
	for _, g := range u.guards.Of(n) {
		if u.decide(g.Node) == staysOut && !g.RemadeIn(u.remade) {
			return &g
		}
	}
	return nil
}

const takenSince = "something of that name has been made since, and is left as it is"

func (u *undoPlanner) whyTaken(n *graph.Node) string {
	if !u.pasts[n].unanswered.IsZero() {
		return "" // an earlier undo's unanswered call may have created it; adopt finds out
	}
	there := u.now.Node(n.Key)
	if there != nil && !there.Going && n.Item().ReplacedBy(there.Resource) || namesake(n.Resource, u.now.Inventory) != nil {
		return takenSince
	}
	if there == nil && recovery.GuardReplaced(n, u.remade) {
		return "another has been put in its place since, and is left as it is"
	}
	return ""
}

// whyHomeless says why n cannot be restored: a dependency will be missing, or its parent is kept. It also fills in u.changes.
func (u *undoPlanner) whyHomeless(n *graph.Node) string {
	for _, needed := range u.needs(n) {
		if u.decide(needed) == staysOut {
			return "it needs " + needed.Title() + ", which does not come back"
		}
	}
	for _, link := range n.Links {
		anywhere := n.Region == graph.Global && link.To.Region == "" && !u.now.Kind(link.To.Kind).Global
		if !sitsIn(link) || anywhere || len(u.then.Names[link.To.ID]) > 0 {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(u.now.Names[link.To.ID]), func(other *graph.Node) bool { return !link.To.Matches(n, other) })
		place := graph.Key{Account: n.Account, Region: cmp.Or(link.To.Region, n.Region), Kind: link.To.Kind}
		switch {
		case len(found) == 0 && u.now.FailedListing(place) == nil:
			return text.Clean(fmt.Sprintf("it needs %s %s, which is gone", u.now.Kind(link.To.Kind).Noun, link.To.ID))
		case len(found) > 0 && link.Relation == graph.PartOf:
			u.changes[n] = append(u.changes[n], found[0])
			reason := u.whyKept(found[0])
			if reason != "" {
				return "it would change " + found[0].Title() + ", and " + reason
			}
		}
	}
	return ""
}

// whyKept says why an undo must not change n, or returns "". It reads n's tags, which a bare listing may lack.
func (u *undoPlanner) whyKept(n *graph.Node) string {
	reason, known := u.kept[n]
	if known {
		return reason
	}
	tagged, err := u.cloud.Poll(u.ctx, []*graph.Resource{n.Resource}, true)
	switch {
	case err != nil || len(tagged) > 0 && tagged[0].TagsUnread != "":
		reason = "its tags could not be read, so it may be kept"
	case len(tagged) > 0:
		reason = graph.NewKeepMatcher(u.now.Settings, u.now.Inventory.Taken).WhyUnchanged(tagged[0])
	}
	u.kept[n] = reason
	return reason
}

func (u *undoPlanner) judgeParked(n, there *graph.Node) outlook {
	if u.pasts[n].writes == 0 {
		return isThere
	}
	reason := ""
	switch {
	case there == nil && u.now.GapFor(n.Key) == nil, there != nil && there.Going:
		reason, u.forGood[n] = "it has been deleted since it was parked", true
	case there != nil:
		reason = u.whyKept(there)
	}
	// A woken group would replace any member that is still off, so hold the group back with that member.
	for member, e := range n.PartsAndMembers() {
		if reason == "" && e.Relation == graph.Manages && u.decide(member) == staysOut && !u.forGood[member] {
			reason = "it would replace " + member.Title() + ", which is not woken"
		}
	}
	if reason != "" {
		u.plan.Held = append(u.plan.Held, plan.Hold{Item: n.Item(), Reason: reason})
		return staysOut
	}
	return comesBack
}
