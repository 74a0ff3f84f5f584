package graph

import "slices"

// An undo reads back what it has restored only at its end. If it is killed before that, the next one does so in its place,
// so that each new id and each lost setting is in some receipt.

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
	checked := undo.Plan != nil && slices.ContainsFunc(undo.Plan.Steps, func(s Step) bool { return s.Action == Check })
	for _, p := range found.all {
		p.unchecked = p.unchecked && !checked
	}
	for _, e := range undo.Entries {
		if p := found.byKey[e.Item.Key]; p != nil && e.Action == Open {
			p.unchecked = false
		}
	}
}

// addChecks adds a step for each resource that is back and unchecked. One that is still closed is read back once it is opened.
func (u *undoPlanner) addChecks(pasts []*past) {
	pasts = slices.DeleteFunc(slices.Clone(pasts), func(p *past) bool { return !p.unchecked || p.closed })
	inv := Inventory{Kinds: u.now.Inventory.Kinds}
	for _, p := range pasts {
		inv.Resources = append(inv.Resources, u.recall(p))
	}
	g := Build(inv, Settings{})
	for i, p := range pasts {
		n := g.Node(inv.Resources[i].Key)
		u.plan.Steps, u.plan.Turns = append(u.plan.Steps, u.step(move{n, Check}, p)), append(u.plan.Turns, Turn{Node: n})
		u.steps = append(u.steps, undoStep{past: p})
	}
}
