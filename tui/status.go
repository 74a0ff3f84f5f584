package tui

import (
	"fmt"
)

const filterHint = "text  kind:volume  contact:NAME  tag:KEY=VALUE  cost>5  age>90d  is:idle  -word"

// status is the line above the keys: a question, the filter, a notice or a hint.
func (m *model) status() line {
	q := &m.query
	switch {
	case m.dialog() != nil:
		return join(blank(1), m.notice)
	case m.question != nil:
		return join(blank(1), m.question.draw(m.width))
	case q.editing && q.Empty():
		return join(say(heading, " / "), q.Draw(strong, m.width/2), say(muted, filterHint))
	case q.editing:
		return spread(join(say(heading, " / "), q.Draw(strong, m.width/2)), m.tally(), m.width)
	case m.notice != nil:
		return join(blank(1), m.notice)
	}
	return spread(join(blank(1), m.hint()), m.tally(), m.width)
}

// complaint says what is wrong with the filter, or shows a question's form. It is drawn above the status line, where there is room.
func (m *model) complaint() []line {
	if m.scope() == inPrompt && inForm(m) {
		return m.question.form.draw(m.width)
	}
	if !m.query.editing || m.query.err == nil || m.dialog() != nil {
		return nil
	}
	return append([]line{ruler(m.width)}, page{{Lead: blank(1), Text: say(bad, m.query.err.Error())}}.Layout(m.width-1)...)
}

// tally counts the marks and the matches, and in the Table adds up the rows.
func (m *model) tally() line {
	t := m.tree
	var right line
	if m.marks.count() > 0 {
		right = say(heading, fmt.Sprintf("✓ %d marked  ", m.marks.count()))
	}
	switch {
	case t.view == tableView:
		_, count, cost := m.groupCells(t.views[tableView])
		return join(right, count, blank(1), cost.FlushRight(11), blank(1))
	case len(t.filter) > 0:
		return right.Add(muted, fmt.Sprintf("%d matching  ", t.matches))
	case len(t.rows) > m.layout().treeHeight:
		return right.Add(muted, fmt.Sprintf("%d/%d ", t.cursor+1, len(t.rows)))
	}
	return right
}

// hint says what needs attention, or else offers the keys that lead to a decision.
func (m *model) hint() line {
	t := m.tree
	switch {
	case len(t.filter) > 0:
		return say(heading, "/ ").Add(strong, m.query.applied)
	case m.marks.count() > 0:
		return say(accent, "d L w").Add(muted, " delete, keep or export the marks.")
	case len(t.gapLines) > 0:
		return say(caution, "Some listings failed, so some rows are unknown. ! says which.")
	case len(t.unread) > 0 && !m.touched:
		return say(caution, "Not all could be read, so some orphans are only suspects. ! says what.")
	case len(t.idleKeeps) > 0 && !m.touched:
		return say(caution, "A keep matches nothing here. ! says which.")
	}
	var hint line
	if canMeasure(m) {
		hint = say(accent, "m").Add(muted, " find all idle  ")
	}
	if m.opts.Keeper != nil {
		hint = hint.Add(accent, "L").Add(muted, " keep  ")
	}
	hint = hint.Add(accent, "w").Add(muted, " export  ")
	if t.view == tableView {
		return hint
	}
	return hint.Add(muted, "Paste an error or id to find it.")
}
