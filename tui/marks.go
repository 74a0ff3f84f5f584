package tui

import "unsnarl/graph"

// marks is the resources that the operator has picked, whatever rows show them.
type marks struct {
	likely map[ident]bool  // each mark, and whether it came as a group's likely member
	whole  map[*group]bool // remembers hasGroup, which may have 100,000 members to ask
}

func newMarks() marks { return marks{map[ident]bool{}, map[*group]bool{}} }

func (k marks) count() int { return len(k.likely) }

func (k marks) has(id ident) bool {
	_, marked := k.likely[id]
	return marked
}

// members visits those that a key on a group's row acts on, until visit says no.
func (t *tree) members(g *group, visit func(index int32, likely bool) bool) {
	for i, index := range g.indexes {
		spared := g.skipNew && t.Nodes[index].New
		if t.matched(index) && !spared && !visit(index, i >= len(g.members.Sure)) {
			return
		}
	}
}

func (k marks) hasGroup(t *tree, g *group) bool {
	if k.count() == 0 {
		return false
	}
	all, known := k.whole[g]
	if !known {
		t.members(g, func(index int32, _ bool) bool {
			all = k.has(t.facts[index].id)
			return all
		})
		k.whole[g] = all
	}
	return all
}

func (k *marks) toggle(t *tree, r row) {
	switch {
	case r.group != nil:
		marked := k.hasGroup(t, r.group)
		if k.count() == 0 {
			k.likely = make(map[ident]bool, len(r.group.indexes))
		}
		t.members(r.group, func(index int32, likely bool) bool {
			if id := t.facts[index].id; marked {
				delete(k.likely, id)
			} else if !likely || !k.has(id) {
				k.likely[id] = likely
			}
			return true
		})
	case r.branch == nil:
	case k.has(r.branch.id):
		delete(k.likely, r.branch.id)
	default:
		k.likely[r.branch.id] = false
	}
	clear(k.whole)
}

// drop removes the marks of resources that have gone.
func (k marks) drop(gone []ident) {
	for _, id := range gone {
		delete(k.likely, id)
	}
	clear(k.whole)
}

func (k marks) selected(c *catalog) graph.Selected {
	var s graph.Selected
	for i := range c.facts {
		if likely, marked := k.likely[c.facts[i].id]; likely {
			s.Likely = append(s.Likely, c.Nodes[i])
		} else if marked {
			s.Sure = append(s.Sure, c.Nodes[i])
		}
	}
	return s
}

// selected returns a group's members, less those that the filter hides.
func (t *tree) selected(g *group) graph.Selected {
	s := graph.Selected{Gaps: g.members.Gaps}
	for i, index := range g.indexes {
		switch {
		case !t.matched(index):
		case i < len(g.members.Sure):
			s.Sure = append(s.Sure, t.Nodes[index])
		default:
			s.Likely = append(s.Likely, t.Nodes[index])
		}
	}
	return s
}
