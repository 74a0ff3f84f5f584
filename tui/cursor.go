package tui

import (
	"slices"
	"strings"

	"unsnarl/graph"
)

// spot is a cursor position that stays valid when the rows are rebuilt.
type spot struct {
	view     view
	path, id ident
}

func (t *tree) spotAt(i int) spot { return spot{t.view, t.rows[i].path, t.rows[i].id()} }

func (t *tree) spot() spot {
	if len(t.rows) == 0 {
		return spot{view: t.view}
	}
	return t.spotAt(t.cursor)
}

// lineage returns the cursor's row and then its ancestors.
func (t *tree) lineage() []spot {
	var all []spot
	for i := t.cursor; i >= 0 && len(t.rows) > 0; i = t.parent(i) {
		all = append(all, t.spotAt(i))
	}
	return all
}

// nearby lists where the cursor can go if its row is deleted: the row itself, then its siblings, then its ancestors.
func (t *tree) nearby() []spot {
	all := t.lineage()
	if len(all) == 0 {
		return nil
	}
	depth := t.rows[t.cursor].depth
	var siblings []spot
	if next := t.after(t.cursor); next < len(t.rows) && t.rows[next].depth == depth {
		siblings = append(siblings, t.spotAt(next))
	}
	for i := t.cursor - 1; i >= 0 && t.rows[i].depth >= depth; i-- {
		if t.rows[i].depth == depth {
			siblings = append(siblings, t.spotAt(i))
			break
		}
	}
	return slices.Insert(all, 1, siblings...)
}

// follow puts the cursor on the first spot that still exists. spots[0] is also found if it has moved, but not out of its outermost
// row: when a suspect is kept, the cursor goes on to the next suspect, and it never drifts out of a VPC that is being emptied.
func (t *tree) follow(spots []spot) {
	for n, s := range spots {
		i := t.rowAt(s.path)
		if i < 0 && n == 0 {
			i = t.moved(s, spots[len(spots)-1])
		}
		if i >= 0 {
			t.cursor = i
			return
		}
	}
	t.moveTo(t.cursor)
}

// rowAt returns the row with a path, or -1.
func (t *tree) rowAt(path ident) int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r.path == path })
}

// moved returns another row of the same resource, or -1. If its outermost row is still there, it looks only beneath that.
func (t *tree) moved(s, outermost spot) int {
	from, to := 0, len(t.rows)
	if top := t.rowAt(outermost.path); top >= 0 {
		from, to = top, t.after(top)
	}
	for i := from; i < to; i++ {
		if t.rows[i].id() == s.id {
			return i
		}
	}
	return -1
}

// reveal unfolds the path to a resource and moves the cursor there. It searches beneath the cursor, then this view, then the All view.
func (t *tree) reveal(n *graph.Node) {
	target := []int32{int32(n.Index)}
	steps := t.shape().distances(target)
	var way []ident
	if here := t.current().branch; here != nil && here.leads(steps) {
		way = t.descend([]ident{t.current().path}, here, steps)
	} else {
		way, _ = t.wayFrom(t.views[t.view], 0, steps)
	}
	if way == nil {
		t.show(allView)
		way, _ = t.wayFrom(t.views[allView], 0, t.shape().distances(target))
	}
	if way == nil {
		return
	}
	t.edits++
	for _, path := range way[:len(way)-1] {
		t.folds()[path] = max(opened, t.folds()[path])
	}
	t.flatten()
	t.follow([]spot{{path: way[len(way)-1], id: t.facts[n.Index].id}})
}

// wayFrom returns the rows on the shortest path from a group to the target of steps (see distances), and how many resources it passes.
func (t *tree) wayFrom(g *group, path ident, steps []int32) (way []ident, length int32) {
	if top := nearest(g.tops, steps); top != nil {
		way, length = t.descend(top.paths(path), top, steps), steps[top.index]
	}
	for _, inner := range g.groups {
		if rest, n := t.wayFrom(inner, path.then(inner.id), steps); rest != nil && (way == nil || n < length) {
			way, length = append([]ident{path.then(inner.id)}, rest...), n
		}
	}
	return way, length
}

func (t *tree) descend(way []ident, from *branch, steps []int32) []ident {
	for steps[from.index] > 1 {
		from = nearest(t.shape().beneath[from.index], steps)
		way = append(way, from.paths(way[len(way)-1])...)
	}
	return way
}

// paths returns the paths of the groups that the branch is folded into, and then its own.
func (b *branch) paths(parent ident) []ident {
	if b.within == nil {
		return []ident{parent.then(b.id)}
	}
	inner := b.within.tops[slices.IndexFunc(b.within.tops, func(top branch) bool { return top.index == b.index })]
	folded := parent.then(b.within.id)
	return append([]ident{folded}, inner.paths(folded)...)
}

func nearest(branches []branch, steps []int32) *branch {
	var best *branch
	for i := range branches {
		if b := &branches[i]; b.leads(steps) && (best == nil || steps[b.index] < steps[best.index]) {
			best = b
		}
	}
	return best
}

// goToName moves to the first row whose resource has just that name or address, if the cursor's has not.
// The address of a network interface leads to what the interface serves.
func (t *tree) goToName(name string) {
	isName := func(text string) bool { return strings.EqualFold(text, name) }
	named := func(r row) bool {
		b := r.branch
		return b != nil && t.matched(b.index) && (isName(b.Name) || !b.Info.Interface && b.HasHostThat(isName))
	}
	if name == "" || len(t.found) > filteredAtOnce || named(t.current()) {
		return
	}
	if i := slices.IndexFunc(t.rows, named); i >= 0 {
		t.cursor = i
	}
}
