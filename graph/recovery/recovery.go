// Package recovery says what an undo can bring back, and what must come back first. The review, which promises, and the undo, which
// restores, both ask here, so that they agree.
package recovery

import (
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// ReversalOf says how far the delete of a resource can be taken back, if all else can. The review and the undo both use it.
func ReversalOf(n *graph.Node, snapshot bool) graph.Reversal {
	how := n.Info.Reversal
	switch {
	case n.ForGood != "", how == "", how == graph.ForGood, how == graph.FromSnapshot && !snapshot && NeedsSnapshot(n) && n.Recycled == "":
		return graph.ForGood
	case how == graph.SettingsOnly || Lacks(n) != "" || n.Caveat != "":
		return graph.SettingsOnly
	}
	return graph.Undoable
}

// Lacks says what a restored copy is without, or returns "".
func Lacks(n *graph.Node) string {
	if n.Info.Recovers || n.Recycled != "" {
		return n.Lacks
	}
	if n.Info.Reversal == graph.FromSnapshot || n.MayBeEmpty {
		return text.Clauses(n.Lacks, n.CutTags())
	}
	return text.Clauses(n.Lacks, n.CutTags(), n.Data)
}

// NeedsSnapshot is false for a resource that keeps no data of its own, such as an instance of an Aurora cluster.
func NeedsSnapshot(n *graph.Node) bool { return !n.NoSnapshot || n.Data != "" || n.Fixed }

// RestoredWith returns what brings a resource back without a call: the whole that it cannot leave, or a manager other than a stack.
func RestoredWith(n *graph.Node) *graph.Node {
	for up, e := range n.WholesAndManagers() {
		if e.Relation == graph.PartOf && n.Fixed && !n.Info.Refilled || e.Relation == graph.Manages && !up.Info.Stack {
			return up
		}
	}
	return nil
}

func EndsWithItsStack(n *graph.Node) bool {
	return slices.ContainsFunc(n.Managers(), func(e *graph.Edge) bool { return e.Final })
}

// Essential reports whether A is not made again without B. A link's Boundary is unsnarl's own caution, and no refusal of AWS's.
// A record that points at nothing would let a stranger take over its name.
func Essential(e *graph.Edge) bool {
	points := e.Relation == graph.Uses && (e.A.Info.Attachment || e.A.Info.Pointer) && !e.Mention
	return e.Needed || e.Relation == graph.PartOf || e.Blocking() && !e.Boundary || points
}

// PointsAt reports whether A is of no use while it names a B that has gone. An alarm is, although it holds nothing back.
func PointsAt(e *graph.Edge) bool { return e.Relation == graph.Uses || e.Sweep == graph.SweepA }

// LeadsTo reports whether A is a way in to B, as a listener is to its target group.
func LeadsTo(e *graph.Edge) bool { return e.Sweep == graph.SweepB && e.Blocking() }

// KeepsID reports whether a restored copy answers to the id that the resource had.
func KeepsID(n *graph.Node) bool {
	knownByName := n.Name != "" && strings.HasSuffix(n.ID, n.Name) && WithoutRevision(n.Name) == n.Name && !n.Info.NewHost
	return knownByName || n.Info.KeepsID || n.Info.Recovers || n.Recycled != ""
}

// WithoutRevision cuts the number from a name such as web:7. A restored copy has the next one.
func WithoutRevision(name string) string {
	family, revised := strings.CutSuffix(strings.TrimRight(name, "0123456789"), ":")
	if !revised {
		return name
	}
	return family
}
