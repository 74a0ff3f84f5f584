package run

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// noteChecks updates past.unchecked from one earlier undo. A killed undo never compared its restored copies with the journal.
func (found *pasts) noteChecks(undo PastRun) {
	if undo.Killed {
		for _, e := range undo.Entries {
			if p := found.byKey[e.Item.Key]; p != nil && p.back && p.made != nil {
				p.unchecked = true
			}
		}
		return
	}
	checked := undo.Plan != nil && slices.ContainsFunc(undo.Plan.Steps, func(s plan.Step) bool { return s.Action == graph.Check })
	for _, p := range found.all {
		p.unchecked = p.unchecked && !checked
	}
	for _, e := range undo.Entries {
		if p := found.byKey[e.Item.Key]; p != nil && e.Action == graph.Open {
			p.unchecked = false
		}
	}
}

// addChecks adds a Check step for each unchecked copy. A copy that is still out of service is checked after its Open step instead.
func (u *undoPlanner) addChecks(pasts []*past) {
	pasts = slices.DeleteFunc(slices.Clone(pasts), func(p *past) bool { return !p.unchecked || p.closed })
	inv := graph.Inventory{Kinds: u.now.Inventory.Kinds}
	for _, p := range pasts {
		inv.Resources = append(inv.Resources, u.recall(p))
	}
	g := graph.Build(inv, graph.Settings{})
	for i, p := range pasts {
		n := g.Node(inv.Resources[i].Key)
		u.plan.Steps = append(u.plan.Steps, u.step(plan.Move{Node: n, Action: graph.Check}, p))
		u.plan.Turns, u.steps = append(u.plan.Turns, plan.Turn{Node: n}), append(u.steps, undoStep{past: p})
	}
}
