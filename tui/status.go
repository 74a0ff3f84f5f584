package tui

import (
	"fmt"
	"slices"
)

const filterHint = "text or IP  kind:volume  contact:NAME  tag:KEY=VALUE  cost>5  is:idle  -word"

// status is the line above the keys: a question, the filter, a notice or a hint.
func (m *model) status() line {
	q := &m.query
	switch d := m.dialog(); {
	case d != nil && (d.searching || !d.sought.Empty()):
		return d.searchLine(m.width)
	case d != nil:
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
		return right.Add(muted, fmt.Sprintf("%d matching  ", len(t.found)))
	case len(t.rows) > m.layout().treeHeight:
		return right.Add(muted, fmt.Sprintf("%d/%d ", t.cursor+1, len(t.rows)))
	}
	return right
}

// hint says what needs attention, and then offers the keys that lead to a decision.
func (m *model) hint() line {
	t, unread := m.tree, m.unreadReceipt()
	switch {
	case unread != nil:
		return join(say(accent, "t").Add(muted, " receipt  "), unread.verdict())
	case len(t.filter) > 0:
		return say(heading, "/ ").Add(strong, m.query.applied)
	case m.hasAnswers():
		return keyHints("d", "delete", "P", "park", "L", "keep").Add(muted, "Each takes the rows that say so.")
	case m.marks.count() > 0:
		return keyHints("d", "delete", "P", "park", "L", "keep", "w", "export", "V", "mark up to here")
	}
	hint := m.warning()
	if canMeasure(m) {
		hint = join(hint, keyHints("m", "find all idle"))
	}
	if canReadBill(m) && !t.followed() {
		hint = join(hint, keyHints("$", "bill"))
	}
	if m.opts.Keeper != nil {
		hint = join(hint, keyHints("L", "keep"))
	}
	if !m.opts.Offline {
		hint = join(hint, keyHints("P", "park"))
	}
	hint = join(hint, keyHints("w", "export", "I", "import"))
	if paste := say(muted, "Paste an error, id or IP."); hint.Width()+paste.Width()+m.tally().Width()+2 <= m.width {
		return join(hint, paste)
	}
	return hint
}

// warning points to what could not be read. It is short, to leave room for the keys.
func (m *model) warning() line {
	warn := func(words string) line { return say(accent, "!").Add(caution, " "+words+"  ") }
	switch t := m.tree; {
	case len(t.gapLines) > 0:
		return warn("some listings failed")
	case len(t.unread) > 0 && !m.touched:
		return warn("not all was read")
	case len(t.idleKeeps) > 0 && !m.touched:
		return warn("a keep matches nothing")
	case len(t.skipped) > 0 && !m.touched:
		return warn("a state was skipped")
	}
	return nil
}

// keyHints takes keys and their labels in turn.
func keyHints(pairs ...string) line {
	var hints line
	for pair := range slices.Chunk(pairs, 2) {
		hints = hints.Add(accent, pair[0]).Add(muted, " "+pair[1]+"  ")
	}
	return hints
}
