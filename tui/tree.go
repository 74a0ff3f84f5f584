package tui

import (
	"maps"
	"slices"

	"unsnarl/graph/query"
)

// tree is a view of a catalog, flattened to rows.
type tree struct {
	*catalog
	view   view
	rows   []row
	cursor int
	top    int // the first row on the screen
	opened int // the end of the rows that were just opened, which the next scroll brings into sight

	filter query.Filter
	found  []int32 // the resources that match it
	steps  []int32 // from shape.distances, to the filter's matches; nil without a filter

	// Folds are keyed by path, so they survive a new graph. Path 0 is the view itself.
	viewFolds   [viewCount]map[ident]fold
	filterFolds map[ident]fold
	left        [viewCount]spot // where the cursor was in each view
	edits       int             // counts changes to the view, folds and filter; see adopt
}

func newTree(c *catalog) *tree {
	t := &tree{catalog: c}
	for v := range t.viewFolds {
		t.viewFolds[v] = map[ident]fold{}
	}
	return t
}

func (t *tree) folds() map[ident]fold {
	if len(t.filter) > 0 {
		return t.filterFolds
	}
	return t.viewFolds[t.view]
}

// sketch copies the view, folds and filter, so that a command can flatten a new catalog.
func (t *tree) sketch() *tree {
	s := &tree{view: t.view, filter: t.filter, filterFolds: maps.Clone(t.filterFolds), edits: t.edits}
	s.viewFolds[t.view] = maps.Clone(t.viewFolds[t.view])
	return s
}

func (t *tree) load(c *catalog) {
	t.catalog = c
	t.match()
	t.flatten()
}

// adopt takes a loaded sketch's catalog. It takes the rows too, unless the view, folds or filter have changed since.
func (t *tree) adopt(s *tree) {
	was, offset := t.nearby(), t.cursor-t.top
	if s.edits == t.edits {
		t.catalog, t.rows, t.steps, t.found = s.catalog, s.rows, s.steps, s.found
	} else {
		t.load(s.catalog)
	}
	t.follow(was)
	t.top = t.cursor - offset
}

func (t *tree) match() {
	t.steps, t.found = nil, nil
	if len(t.filter) == 0 {
		return
	}
	for i, n := range t.Nodes {
		if t.filter.Matches(n) {
			t.found = append(t.found, int32(i))
		}
	}
	t.steps = t.shape().distances(t.found)
}

// matched reports whether a resource passes the filter, if there is one.
func (t *tree) matched(index int32) bool { return t.steps == nil || t.steps[index] == 1 }

func (t *tree) flatten() {
	f := t.flattener(t.rows[:0])
	f.beneath(row{group: t.views[t.view], depth: -1}, f.folds[0] == unfolded)
	// Stale rows beyond the new length would keep an old graph in memory.
	clear(t.rows[min(len(f.out), len(t.rows)):])
	t.rows = f.out
	t.moveTo(t.cursor)
}

// current returns the row under the cursor, or an empty one.
func (t *tree) current() row {
	if len(t.rows) == 0 {
		return row{}
	}
	return t.rows[t.cursor]
}

func (t *tree) moveTo(i int) { t.cursor = max(0, min(i, len(t.rows)-1)) }

// scroll keeps the cursor on a screen of some height, with a little context.
func (t *tree) scroll(height int) {
	margin := min(2, max(0, height-1)/2)
	t.top, t.opened = max(t.top, t.opened-height), 0
	t.top = min(max(t.top, t.cursor+margin-height+1), t.cursor-margin)
	t.top = max(0, min(t.top, len(t.rows)-height))
}

// after returns the first row that is not beneath row i.
func (t *tree) after(i int) int {
	end := i + 1
	for end < len(t.rows) && t.rows[end].depth > t.rows[i].depth {
		end++
	}
	return end
}

// parent returns the row that row i is beneath, or -1.
func (t *tree) parent(i int) int {
	up := i - 1
	if t.rows[i].depth == 0 {
		return -1
	}
	for up >= 0 && t.rows[up].depth >= t.rows[i].depth {
		up--
	}
	return up
}

// setFold opens or shuts the cursor's row, and splices in only what is beneath it.
func (t *tree) setFold(state fold) {
	if !t.current().forks() {
		return
	}
	t.edits++
	r := &t.rows[t.cursor]
	t.folds()[r.path], r.open, r.repeat = state, state != shut, false
	f := t.flattener(nil)
	if r.open {
		for up := t.parent(t.cursor); up >= 0; up = t.parent(up) {
			if b := t.rows[up].branch; b != nil {
				f.within[b.index] = true
			}
		}
		f.out, f.reopen = make([]row, 0, t.breadth(*r)), state >= unfolded
		f.open(*r, state)
	}
	t.rows = slices.Replace(t.rows, t.cursor+1, t.after(t.cursor), f.out...)
	t.opened = t.cursor + 1 + len(f.out)
}

func (t *tree) breadth(r row) int {
	if r.group != nil {
		return len(r.group.groups) + len(r.group.tops)
	}
	return len(t.shape().beneath[r.branch.index])
}

func (t *tree) toggle() {
	if t.current().open {
		t.setFold(shut)
	} else {
		t.setFold(opened)
	}
}

// stepIn opens the row, or moves into it if it is open.
func (t *tree) stepIn() {
	if !t.current().open {
		t.setFold(opened)
	} else if t.after(t.cursor) > t.cursor+1 {
		t.cursor++
	}
}

// stepOut shuts the row, or moves to its parent if it is shut.
func (t *tree) stepOut() {
	if r := t.current(); r.open && r.forks() {
		t.setFold(shut)
	} else if r.depth > 0 {
		t.cursor = t.parent(t.cursor)
	}
}

// foldAll unfolds or shuts the whole view.
func (t *tree) foldAll(state fold) {
	was := t.lineage()
	t.edits++
	clear(t.folds())
	t.folds()[0] = state
	t.flatten()
	t.follow(was)
}

func (t *tree) show(v view) {
	t.edits++
	t.left[t.view] = t.spot()
	was := t.shape()
	t.view, t.cursor, t.top = v, 0, 0
	if t.steps != nil && t.shape() != was {
		t.steps = t.shape().distances(t.found)
	}
	t.filterFolds = map[ident]fold{0: unfolded}
	t.flatten()
	t.follow([]spot{t.left[v]})
}

// setFilter narrows the rows to the matches and their ancestors. The cursor stays on its resource if that matches,
// and when the filter is cleared. If ready is not nil, it is a sketch that was loaded with the filter.
func (t *tree) setFilter(filter query.Filter, ready *tree) {
	was := t.lineage()
	if len(filter) == 0 && len(was) > 0 {
		for _, up := range was[1:] {
			t.viewFolds[t.view][up.path] = max(opened, t.viewFolds[t.view][up.path])
		}
	}
	t.edits++
	t.filter, t.filterFolds = filter, map[ident]fold{0: unfolded}
	if ready != nil && len(filter) > 0 {
		t.rows, t.steps, t.found = ready.rows, ready.steps, ready.found
	} else {
		t.load(t.catalog)
	}
	t.follow(was)
	if b := t.current().branch; len(filter) > 0 && (b == nil || !t.matched(b.index)) {
		t.moveTo(slices.IndexFunc(t.rows, func(r row) bool { return r.branch != nil && t.matched(r.branch.index) }))
	}
}
