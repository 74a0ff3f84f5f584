package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// Each of these is a binding's when: it reports whether the key applies now.
func onRow(m *model) bool      { return len(m.tree.rows) > 0 }
func onResource(m *model) bool { return m.tree.current().branch != nil }
func canOpen(m *model) bool    { return m.tree.current().forks() }
func canClear(m *model) bool   { return !m.query.Empty() || m.marks.count() > 0 }
func canReview(m *model) bool  { return canMark(m) || m.marks.count() > 0 }
func hasChoice(m *model) bool  { return m.dialog().Chosen() != nil }

func hasTrail(m *model) bool   { return len(m.trail) > 0 }
func inTable(m *model) bool    { return m.tree.view == tableView }
func inApps(m *model) bool     { return m.tree.view == appsView }
func isRunning(m *model) bool  { return len(m.running()) > 0 }
func canMarkAll(m *model) bool { return onRow(m) && len(m.tree.views[m.tree.view].indexes) > 0 }
func canKeep(m *model) bool    { return m.opts.Keeper != nil && canReview(m) }
func canMeasure(m *model) bool { return !m.reads().NoMetrics && !m.judgeAll && !m.tree.partial }

// canAddUsed is false after a narrow look, which sees too little to tell that nothing else uses a resource.
func canAddUsed(m *model) bool {
	r := m.dialog().review
	return r.undo == "" && r.narrow == nil && !r.request.WithUsed && r.usesMore
}

func canSweep(m *model) bool {
	r := m.dialog().review
	return len(r.Offers.Lines) > 0
}

func (m *model) step(key string) { m.tree.moveTo(m.tree.cursor + direction(key)) }

func canMark(m *model) bool {
	r := m.tree.current()
	return r.branch != nil || r.group != nil && !r.group.summary && len(r.group.indexes) > 0
}

func hasRuns(m *model) bool {
	return slices.ContainsFunc(m.jobs, func(j *job) bool { return !j.ended || j.receipt != nil })
}

func hasHistory(m *model) bool {
	_, ok := m.historyItem()
	return ok
}

func (m *model) clear() {
	if !m.query.Empty() {
		m.liftFilter()
	} else {
		m.marks = newMarks()
	}
}

func (m *model) mark() {
	r := m.tree.current()
	m.marks.toggle(m.tree, r)
	m.anchor = r.path
	if r.group == nil {
		m.tree.moveTo(m.tree.cursor + 1)
	}
}

func (m *model) enter() tea.Cmd {
	if r := m.tree.current(); r.group != nil && r.forks() {
		m.tree.toggle()
		return nil
	}
	return m.showDetail()
}

func (m *model) choose() tea.Cmd { return m.handle(m.dialog().Chosen()) }
