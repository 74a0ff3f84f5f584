package tui

import (
	"slices"

	"unsnarl/graph"
)

// fold is how much of what is beneath a row is shown.
type fold uint8

const (
	unset      fold = iota
	shut            // nothing
	opened          // its children
	unfolded        // everything, with repeats as references
	unfiltered      // the same, whatever the filter
)

// row is one line of the tree: a group or a resource.
type row struct {
	group  *group
	branch *branch
	path   ident // names this place in the tree, in every graph
	depth  int32
	open   bool
	repeat bool // its subtree is drawn further up
	cycle  bool // it is its own ancestor here, and cannot be opened
	deep   bool // it is beneath an unfolded row
}

func (r row) node() *graph.Node {
	if r.branch == nil {
		return nil
	}
	return r.branch.Node
}

func (r row) id() ident {
	switch {
	case r.group != nil:
		return r.group.id
	case r.branch != nil:
		return r.branch.id
	}
	return 0
}

func (r row) forks() bool {
	if r.group != nil {
		return len(r.group.groups)+len(r.group.tops) > 0
	}
	return r.branch != nil && r.branch.forks && !r.cycle
}

// flattener writes out the rows beneath a row.
type flattener struct {
	*tree
	below  [][]branch // from the view's shape
	out    []row
	folds  map[ident]fold
	reopen bool    // reset the saved folds of the rows that are written
	within []bool  // the resources on the current path
	drawn  []int32 // the value of pass when each resource was last drawn
	pass   int32   // increases for each group and each unfolded row

	steps []int32 // the tree's, or nil beneath a row that ignores the filter
	// These are for a filter. They too hold values of pass.
	reserved  []int32 // when each match was last at the top of a group
	member    []int32 // when each resource was last a member of a group
	entered   int32   // when the group that is being drawn began
	anyMember bool    // there is no such group
}

func (t *tree) flattener(out []row) *flattener {
	f := &flattener{tree: t, below: t.shape().beneath, out: out, folds: t.folds(), pass: 1, steps: t.steps,
		within: make([]bool, len(t.facts)), drawn: make([]int32, len(t.facts))}
	if t.steps != nil {
		f.reserved, f.member, f.anyMember = make([]int32, len(t.facts)), make([]int32, len(t.facts)), true
	}
	return f
}

func (f *flattener) foldAt(path ident) fold {
	if len(f.folds) == 0 {
		return unset
	}
	if f.reopen {
		delete(f.folds, path)
	}
	return f.folds[path]
}

// beneath appends the rows under an open row.
func (f *flattener) beneath(parent row, deep bool) {
	apart := parent.group != nil && !parent.group.folded
	if deep && !parent.deep || apart {
		f.pass++
	}
	if parent.group == nil {
		f.within[parent.branch.index] = true
		f.branches(parent, f.below[parent.branch.index], deep)
		f.within[parent.branch.index] = false
		return
	}
	for _, g := range parent.group.groups {
		if f.steps == nil || f.hasMatch(g) {
			f.group(row{group: g, path: parent.path.then(g.id), depth: parent.depth + 1, deep: deep})
		}
	}
	if apart {
		f.pass++
		f.enter(parent.group)
	}
	f.branches(parent, parent.group.tops, deep)
}

// branches appends the rows of some siblings. Under a filter, it draws each match once in a group, and only the rows that lead to one.
// A row that is opened by hand shows all its children if none leads to a match.
func (f *flattener) branches(parent row, all []branch, deep bool) {
	narrow := f.steps != nil && (parent.group != nil && !parent.group.folded || f.anyLeads(all))
	var last *group
	for i := range all {
		b, written := &all[i], len(f.out)
		switch {
		case narrow && !b.leads(f.steps), b.within != nil && b.within == last:
			continue
		case narrow && deep && (f.drawn[b.index] == f.pass || f.reserved[b.index] == f.pass && b.Edge != nil):
			continue
		case b.within == nil:
			f.resource(row{branch: b, path: parent.path.then(b.id), depth: parent.depth + 1, deep: deep})
		default:
			last = b.within
			f.group(row{group: last, path: parent.path.then(last.id), depth: parent.depth + 1, deep: deep})
		}
		if r := &f.out[written]; narrow && deep && len(f.out) == written+1 && (r.open || f.steps[b.index] == 1 && r.group == nil) {
			r.open = false // all the matches beneath it are drawn elsewhere
			if r.group != nil || !f.belongs(b.index) {
				f.out = f.out[:written]
			}
		}
	}
}

// enter notes, under a filter, which matches are a group's members. Those at its top need not be drawn beneath its other rows too.
func (f *flattener) enter(g *group) {
	if f.steps == nil {
		return
	}
	f.anyMember, f.entered = len(g.indexes) == 0 || g == f.views[f.view], f.pass
	for _, index := range g.indexes {
		f.member[index] = f.pass
	}
	for i := range g.tops {
		if f.matched(g.tops[i].index) {
			f.reserved[g.tops[i].index] = f.pass
		}
	}
}

// belongs reports whether a resource matches the filter, and is a member of the group that is being drawn.
func (f *flattener) belongs(index int32) bool {
	return f.matched(index) && (f.anyMember || f.member[index] >= f.entered)
}

func (f *flattener) group(r row) {
	state := f.foldAt(r.path)
	switch {
	case state != unset:
	case r.deep:
		state = unfolded
	case f.folds[0] != shut:
		state = r.group.start
	}
	f.put(r, state)
}

func (f *flattener) resource(r row) {
	b := r.branch
	r.cycle = f.within[b.index]
	r.repeat = r.cycle || r.deep && f.drawn[b.index] == f.pass
	if r.deep {
		f.drawn[b.index] = f.pass
	}
	state := shut
	if b.forks && !r.cycle {
		state = f.foldAt(r.path)
	}
	if state == unset && r.deep && !r.repeat && (f.steps == nil || f.anyLeads(f.below[b.index])) {
		state = unfolded
	}
	f.put(r, state)
}

func (f *flattener) put(r row, state fold) {
	r.open = state >= opened
	r.repeat = r.repeat && !r.open
	f.out = append(f.out, r)
	if r.open {
		f.open(r, state)
	}
}

// open appends the rows under a row that is not shut.
func (f *flattener) open(r row, state fold) {
	steps := f.steps
	if state == unfiltered {
		f.steps = nil
	}
	f.beneath(r, r.deep || state >= unfolded)
	f.steps = steps
}

// leads reports whether the branch is a target of steps, or can be opened down to one.
func (b *branch) leads(steps []int32) bool {
	return steps[b.index] == 1 || b.forks && steps[b.index] > 1
}

// hasMatch reports whether the filter matches a member of a group.
func (t *tree) hasMatch(g *group) bool { return slices.ContainsFunc(g.indexes, t.matched) }

func (t *tree) anyLeads(branches []branch) bool {
	for i := range branches {
		if branches[i].leads(t.steps) {
			return true
		}
	}
	return false
}
