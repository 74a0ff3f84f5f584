package tui

import "unsnarl/graph"

// fold is how much of what is beneath a row is shown.
type fold uint8

const (
	unset    fold = iota
	shut          // nothing
	opened        // its children
	unfolded      // everything, with repeats as references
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
	out    []row
	folds  map[ident]fold
	reopen bool    // reset the saved folds of the rows that are written
	within []bool  // the resources on the current path
	drawn  []int32 // the value of pass when each resource was last drawn
	pass   int32   // increases for each group and each unfolded row
}

func (t *tree) flattener(out []row) *flattener {
	return &flattener{tree: t, out: out, folds: t.folds(), within: make([]bool, len(t.facts)), drawn: make([]int32, len(t.facts)), pass: 1}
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
	// Under a filter, a row that is opened by hand shows all its children if none leads to a match.
	narrow := f.steps != nil
	var branches []branch
	if parent.group != nil {
		for _, g := range parent.group.groups {
			if !narrow || f.leads(g) {
				f.group(row{group: g, path: parent.path.then(g.id), depth: parent.depth + 1, deep: deep})
			}
		}
		if apart {
			f.pass++
		}
		branches = parent.group.tops
		narrow = narrow && (apart || f.anyLeads(branches))
	} else {
		branches = f.facts[parent.branch.index].branches
		narrow = narrow && f.anyLeads(branches)
		f.within[parent.branch.index] = true
	}
	var last *group
	for i := range branches {
		switch b := &branches[i]; {
		case narrow && !b.leads(f.steps):
		case b.within == nil:
			f.resource(row{branch: b, path: parent.path.then(b.id), depth: parent.depth + 1, deep: deep})
		case b.within != last:
			last = b.within
			f.group(row{group: last, path: parent.path.then(last.id), depth: parent.depth + 1, deep: deep})
		}
	}
	if parent.branch != nil {
		f.within[parent.branch.index] = false
	}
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
	if state == unset && r.deep && !r.repeat && (f.steps == nil || f.anyLeads(f.facts[b.index].branches)) {
		state = unfolded
	}
	f.put(r, state)
}

func (f *flattener) put(r row, state fold) {
	r.open = state >= opened
	r.repeat = r.repeat && !r.open
	f.out = append(f.out, r)
	if r.open {
		f.beneath(r, r.deep || state == unfolded)
	}
}

// leads reports whether the branch is a target of steps, or can be opened down to one.
func (b *branch) leads(steps []int32) bool {
	return steps[b.index] == 1 || b.forks && steps[b.index] > 1
}

// leads reports whether the filter matches anything in or beneath a group.
func (t *tree) leads(g *group) bool {
	for _, inner := range g.groups {
		if t.leads(inner) {
			return true
		}
	}
	return t.anyLeads(g.tops)
}

func (t *tree) anyLeads(branches []branch) bool {
	for i := range branches {
		if branches[i].leads(t.steps) {
			return true
		}
	}
	return false
}
