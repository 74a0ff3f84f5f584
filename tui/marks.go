package tui

import (
	"maps"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/query"
)

// mark says how a resource was picked.
type mark uint8

const (
	unmarked mark = iota
	picked        // by itself, or as a final snapshot
	sure          // it came as a group's member
	likely        // it came as a group's likely member
)

// marks is the resources that the operator has picked, whatever rows show them.
type marks struct {
	of     []mark // by node index; nil until something is marked
	total  int
	whole  map[*group]bool      // caches hasGroup, since a group may have 100,000 members
	doubts map[graph.Key]string // why each likely mark is only likely; see query.Selected
}

func newMarks() marks { return marks{whole: map[*group]bool{}, doubts: map[graph.Key]string{}} }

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

// members visits the members that a key on a group's row acts on, until visit returns false.
func (t *tree) members(g *group, visit func(index int32) bool) {
	skipNew := g.skipNew || t.filter.SkipsNew()
	for _, index := range g.indexes {
		spared := skipNew && t.Nodes[index].New
		if t.matched(index) && !spared && !visit(index) {
			return
		}
	}
}

// add marks a group's members. It never weakens a mark: picked beats sure, and sure beats likely.
func (k *marks) add(s query.Selected, skipNew bool) {
	raise := func(nodes []*graph.Node, to mark) {
		for _, n := range nodes {
			if was := k.of[n.Index]; (was == unmarked || was > to) && (!skipNew || !n.New) {
				k.set(int32(n.Index), to)
			}
		}
	}
	for _, n := range s.Likely {
		k.doubts[n.Key] = s.Doubts[n.Key]
	}
	raise(s.Likely, likely)
	raise(s.Sure, sure)
	raise(slices.DeleteFunc(slices.Clone(s.ByID), func(n *graph.Node) bool { return k.of[n.Index] != sure }), picked)
}

func (k *marks) hasGroup(t *tree, g *group) bool {
	if k.total == 0 || g.summary {
		return false
	}
	all, known := k.whole[g]
	if !known {
		t.members(g, func(index int32) bool {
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
	case r.group != nil && k.hasGroup(t, r.group):
		t.members(r.group, func(index int32) bool {
			k.set(index, unmarked)
			return true
		})
	case r.group != nil:
		k.add(t.selected(r.group), r.group.skipNew || t.filter.SkipsNew())
	case r.branch == nil:
	case k.has(r.branch.index):
		k.set(r.branch.index, unmarked)
	default:
		k.set(r.branch.index, picked)
	}
	clear(k.whole)
}

// carry moves the marks to their indexes in a newer catalog (see placesIn), and drops the marks of deleted resources.
func (k *marks) carry(places []int32, size int) {
	old := *k
	*k = newMarks()
	if old.total == 0 {
		return
	}
	k.of, k.doubts = make([]mark, size), old.doubts
	for index, as := range old.of {
		if places[index] >= 0 {
			k.set(places[index], as)
		}
	}
}

func (k *marks) selected(c *catalog) query.Selected {
	s := query.Selected{Doubts: maps.Clone(k.doubts)}
	for index, as := range k.of {
		switch as {
		case picked:
			s.Sure, s.ByID = append(s.Sure, c.Nodes[index]), append(s.ByID, c.Nodes[index])
		case sure:
			s.Sure = append(s.Sure, c.Nodes[index])
		case likely:
			s.Likely = append(s.Likely, c.Nodes[index])
		}
	}
	return s
}

// selected returns a group's members, less those that the filter hides.
func (t *tree) selected(g *group) query.Selected {
	if len(t.filter) == 0 {
		return g.members
	}
	return query.Filtered(t.Graph, g.members, t.filter)
}

func canMarkRange(m *model) bool { return m.marks.count() > 0 && onRow(m) }

func whyNoRange(m *model) string {
	if !canMarkRange(m) {
		return "mark its first row with space"
	}
	return ""
}

// markRange marks the rows from the last one marked to the cursor. A shut group counts as all its members.
func (m *model) markRange() {
	t := m.tree
	from := t.rowAt(m.anchor)
	if from < 0 {
		m.tell(caution, "Mark the first row of the range with space, in this view.")
		return
	}
	var single query.Selected
	for _, r := range t.rows[min(from, t.cursor) : max(from, t.cursor)+1] {
		switch {
		case r.branch != nil && t.matched(r.branch.index):
			single.Sure = append(single.Sure, r.node())
		case r.group != nil && !r.open && !r.group.summary:
			m.marks.add(t.selected(r.group), r.group.skipNew || t.filter.SkipsNew())
		}
	}
	m.marks.add(t.selected(&group{members: single}), false)
	clear(m.marks.whole)
}
