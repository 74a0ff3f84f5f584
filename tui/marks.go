package tui

import "unsnarl/graph"

// mark says how a resource was picked.
type mark uint8

const (
	unmarked mark = iota
	sure
	likely // it came as a group's likely member
)

// marks is the resources that the operator has picked, whatever rows show them.
type marks struct {
	of    []mark // by node index; nil until something is marked
	total int
	whole map[*group]bool // remembers hasGroup, which may have 100,000 members to ask
}

func newMarks() marks { return marks{whole: map[*group]bool{}} }

func (k *marks) count() int { return k.total }

func (k *marks) has(index int32) bool { return k.total > 0 && k.of[index] != unmarked }

func (k *marks) set(index int32, to mark) {
	if k.of[index] != unmarked {
		k.total--
	}
	if to != unmarked {
		k.total++
	}
	k.of[index] = to
}

// members visits those that a key on a group's row acts on, until visit says no.
func (t *tree) members(g *group, visit func(index int32, as mark) bool) {
	for i, index := range g.indexes {
		as := sure
		if i >= len(g.members.Sure) {
			as = likely
		}
		spared := g.skipNew && t.Nodes[index].New
		if t.matched(index) && !spared && !visit(index, as) {
			return
		}
	}
}

func (k *marks) hasGroup(t *tree, g *group) bool {
	if k.total == 0 || g.summary {
		return false
	}
	all, known := k.whole[g]
	if !known {
		t.members(g, func(index int32, _ mark) bool {
			all = k.has(index)
			return all
		})
		k.whole[g] = all
	}
	return all
}

func (k *marks) toggle(t *tree, r row) {
	if k.total == 0 {
		k.of = make([]mark, len(t.Nodes))
	}
	switch {
	case r.group != nil:
		marked := k.hasGroup(t, r.group)
		t.members(r.group, func(index int32, as mark) bool {
			if marked {
				k.set(index, unmarked)
			} else if as == sure || !k.has(index) {
				k.set(index, as)
			}
			return true
		})
	case r.branch == nil:
	case k.has(r.branch.index):
		k.set(r.branch.index, unmarked)
	default:
		k.set(r.branch.index, sure)
	}
	clear(k.whole)
}

// carry moves the marks to their places in a newer catalog of some size, and drops those of resources that have gone.
func (k *marks) carry(places []int32, size int) {
	old := *k
	*k = newMarks()
	if old.total == 0 {
		return
	}
	k.of = make([]mark, size)
	for index, as := range old.of {
		if places[index] >= 0 {
			k.set(places[index], as)
		}
	}
}

func (k *marks) selected(c *catalog) graph.Selected {
	var s graph.Selected
	for index, as := range k.of {
		switch as {
		case sure:
			s.Sure = append(s.Sure, c.Nodes[index])
		case likely:
			s.Likely = append(s.Likely, c.Nodes[index])
		}
	}
	return s
}

// selected returns a group's members, less those that the filter hides.
func (t *tree) selected(g *group) graph.Selected {
	s := g.members
	s.Sure, s.Likely = nil, nil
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
