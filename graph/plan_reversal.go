package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// ReversalOf says how far the delete of a resource can be taken back, if all else can. The review and the undo both use it.
func ReversalOf(n *Node, snapshot bool) Reversal {
	how := n.Info.Reversal
	switch {
	case n.ForGood != "", how == "", how == ForGood, how == FromSnapshot && !snapshot && NeedsSnapshot(n) && n.Recycled == "":
		return ForGood
	case how == SettingsOnly || Lacks(n) != "" || n.Caveat != "":
		return SettingsOnly
	}
	return Undoable
}

// Lacks says what a restored copy is without, or returns "".
func Lacks(n *Node) string {
	if n.Info.Recovers || n.Recycled != "" {
		return n.Lacks
	}
	if n.Info.Reversal == FromSnapshot || n.MayBeEmpty {
		return text.Clauses(n.Lacks, n.CutTags())
	}
	return text.Clauses(n.Lacks, n.CutTags(), n.Data)
}

// NeedsSnapshot is false for a resource that keeps no data of its own, such as an instance of an Aurora cluster.
func NeedsSnapshot(n *Node) bool { return !n.NoSnapshot || n.Data != "" || n.Fixed }

// RestoredWith returns what brings a resource back without a call: the whole that it cannot leave, or a manager other than a stack.
func RestoredWith(n *Node) *Node {
	for up, e := range n.WholesAndManagers() {
		if e.Relation == PartOf && n.Fixed && !n.Info.Refilled || e.Relation == Manages && !up.Info.Stack {
			return up
		}
	}
	return nil
}

func EndsWithItsStack(n *Node) bool {
	return slices.ContainsFunc(n.Managers(), func(e *Edge) bool { return e.Final })
}

// Essential reports whether A is not made again without B. A link's Boundary is unsnarl's own caution, and no refusal of AWS's.
// A record that points at nothing would let a stranger take over its name.
func Essential(e *Edge) bool {
	points := e.Relation == Uses && (e.A.Info.Attachment || e.A.Info.Pointer) && !e.Mention
	return e.Needed || e.Relation == PartOf || e.Blocking() && !e.Boundary || points
}

// PointsAt reports whether A is of no use while it names a B that has gone. An alarm is, although it holds nothing back.
func PointsAt(e *Edge) bool { return e.Relation == Uses || e.Sweep == SweepA }

// LeadsTo reports whether A is a way in to B, as a listener is to its target group.
func LeadsTo(e *Edge) bool { return e.Sweep == SweepB && e.Blocking() }

// KeepsID reports whether a restored copy answers to the id that the resource had.
func KeepsID(n *Node) bool {
	knownByName := n.Name != "" && strings.HasSuffix(n.ID, n.Name) && WithoutRevision(n.Name) == n.Name && !n.Info.NewHost
	return knownByName || n.Info.KeepsID || n.Info.Recovers || n.Recycled != ""
}
