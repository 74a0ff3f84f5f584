// Package recovery says what an undo can restore, and what must be restored first. The planner and the undo share it, so that they agree.
package recovery

import (
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// ReversalOf says how far a resource's delete can be undone, assuming that all its dependencies are restored.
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

// Lacks says what a restored copy will be missing, or returns "".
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

// RestoredWith returns the resource whose restore also re-creates n, or nil: a fixed part's parent, or a manager other than a stack.
func RestoredWith(n *graph.Node) *graph.Node {
	for up, e := range n.WholesAndManagers() {
		if e.Relation == graph.PartOf && n.Fixed && !n.Info.Refilled || e.Relation == graph.Manages && !up.Info.Stack {
			return up
		}
	}
	return nil
}

// EndsWithItsStack reports whether the resource's stack deletes it in a way that cannot be undone; see Link.Final.
func EndsWithItsStack(n *graph.Node) bool {
	return slices.ContainsFunc(n.Managers(), func(e *graph.Edge) bool { return e.Final })
}

// Essential reports whether an undo must not restore A without B. That includes a DNS record and its target, since a dangling record
// invites a takeover of its name. A Boundary link does not count: it is unsnarl's own caution, and AWS does not enforce it.
func Essential(e *graph.Edge) bool {
	points := e.Relation == graph.Uses && (e.A.Info.Attachment || e.A.Info.Pointer) && !e.Mention
	return e.Needed || e.Relation == graph.PartOf || e.Blocking() && !e.Boundary || points
}

// PointsAt reports whether A is useless while it names a deleted B. That includes an alarm on B, although an alarm blocks no delete.
func PointsAt(e *graph.Edge) bool { return e.Relation == graph.Uses || e.Sweep == graph.SweepA }

// LeadsTo reports whether A sends traffic to B, as a listener does to its target group.
func LeadsTo(e *graph.Edge) bool { return e.Sweep == graph.SweepB && e.Blocking() }

// KeepsID reports whether a restored copy has the same id as the deleted resource.
func KeepsID(n *graph.Node) bool {
	knownByName := n.Name != "" && strings.HasSuffix(n.ID, n.Name) && WithoutRevision(n.Name) == n.Name && !n.Info.NewHost
	return knownByName || n.Info.KeepsID || n.Info.Recovers || n.Recycled != ""
}

// WithoutRevision turns a name such as web:7 into web. A restored copy gets the next revision number.
func WithoutRevision(name string) string {
	family, revised := strings.CutSuffix(strings.TrimRight(name, "0123456789"), ":")
	if !revised {
		return name
	}
	return family
}
