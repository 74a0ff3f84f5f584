package run

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// noteChecks works out what is still to be read back after an undo.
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

// addChecks adds a step for each resource that is back and unchecked. One that is still closed is read back once it is opened.
func (u *undoPlanner) addChecks(pasts []*past) {
	pasts = slices.DeleteFunc(slices.Clone(pasts), func(p *past) bool { return !p.unchecked || p.closed })
	inv := graph.Inventory{Kinds: u.now.Inventory.Kinds}
	for _, p := range pasts {
		inv.Resources = append(inv.Resources, u.recall(p))
	}
	g := graph.Build(inv, graph.Settings{})
	for i, p := range pasts {
		n := g.Node(inv.Resources[i].Key)
		u.plan.Steps, u.plan.Turns = append(u.plan.Steps, u.step(plan.Move{n, graph.Check}, p)), append(u.plan.Turns, plan.Turn{Node: n})
		u.steps = append(u.steps, undoStep{past: p})
	}
}
