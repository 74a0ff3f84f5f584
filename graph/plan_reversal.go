package graph

import "slices"

// These say how far a delete can be taken back. The review and the undo both use them, so that the one promises what the other does.

func (n *Node) reversal(snapshot bool) Reversal {
	switch how := n.Info.Reversal; {
	case n.ForGood != "", how == "", how == FromSnapshot && !snapshot && n.needsSnapshot():
		return ForGood
	case how == FromSnapshot:
		return Undoable
	case how == Undoable && (n.Lacks != "" || n.Data != "" && !n.Info.Traits.Recovers):
		return SettingsOnly
	default:
		return how
	}
}

// needsSnapshot is false for a resource that keeps no data of its own, such as an instance of an Aurora cluster.
func (n *Node) needsSnapshot() bool { return !n.NoSnapshot || n.Data != "" || n.Fixed }

// leader returns what brings a resource back without a call: the whole that it cannot leave, or a manager other than a stack.
func (n *Node) leader() *Node {
	for up, e := range n.above() {
		if e.Relation == PartOf && n.Fixed && !n.Info.Traits.Refilled || e.Relation == Manages && !up.Info.Traits.Stack {
			return up
		}
	}
	return nil
}

func (n *Node) endsWithItsStack() bool {
	return slices.ContainsFunc(n.Managers(), func(e *Edge) bool { return e.Final })
}

// essential reports whether A cannot be made again without B. A guard is unsnarl's own caution, and no refusal of AWS's.
func (e *Edge) essential() bool {
	return e.Relation == PartOf || e.blocking() && !e.Guard || e.Relation == Uses && e.A.Info.Attachment && !e.Mention
}

// reversalOf is a resource's own reversal, unless the plan deletes for good something that it cannot be made without.
func (s *schedule) reversalOf(n *Node) Reversal {
	how, known := s.reversals[n]
	if known {
		return how
	}
	t := s.taskOf[n.Index]
	if t == nil || n.deleting {
		return Undoable // it stays, or is none of the plan's doing
	}
	how = n.reversal(t.Node == n && s.snapshots(n))
	if n.leader() == nil && (how == ForGood || t.Node != n && n.endsWithItsStack()) {
		return ForGood
	}
	s.reversals[n] = how // in a loop of links, each is judged as if the others came back
	if n.leader() != nil {
		how = s.reversalOf(n.leader())
	}
	for _, e := range n.out {
		if n.leader() == nil && e.essential() && !e.B.inside(n) && s.reversalOf(e.B) == ForGood {
			how = ForGood
		}
	}
	s.reversals[n] = how
	return how
}

// partReversal is for a part or a stack's member. It is empty if that is a matter of its whole.
func (s *schedule) partReversal(n *Node) Reversal {
	whole := n.Whole()
	if n.leader() != nil || whole != nil && whole.Info.Reversal == "" {
		return ""
	}
	return s.reversalOf(n)
}
