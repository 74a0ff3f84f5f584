package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// needsResource is why a key does nothing on a group's row.
const needsResource = "this row is a group"

// rowActions returns the bindings that act on a row, those that decide its fate first.
func (m *model) rowActions() []binding {
	all := slices.DeleteFunc(slices.Clone(m.keys), func(b binding) bool { return b.label == "" })
	place := func(b binding) int { return slices.Index([]string{"Decide", "Look", "Move", "Find"}, b.topic) }
	slices.SortStableFunc(all, func(a, b binding) int { return place(a) - place(b) })
	return all
}

// obstacle says why a binding cannot do its job on the cursor's row, or returns "".
func (b binding) obstacle(m *model) string {
	why := ""
	if b.whyNot != nil {
		why = b.whyNot(m)
	}
	switch {
	case b.when == nil || b.when(m):
		return why
	case m.tree.current().branch == nil:
		return cmp.Or(why, needsResource)
	}
	return cmp.Or(why, "it does not apply to this kind")
}

// showActions lists all that can be done with the marks or the cursor's row, and says why any action is not possible.
func (m *model) showActions() {
	var p page
	for _, b := range m.rowActions() {
		e := entry{Lead: say(accent, b.labels()[0]).Fit(7), Text: say(plain, b.label), OneLine: true}
		if why := b.obstacle(m); why != "" {
			e.Lead, e.Text = say(muted, b.labels()[0]).Fit(7), say(muted, b.label+": ").Add(caution, why)
		}
		e.Choice = outcome(func(m *model) tea.Cmd { return m.act(b) })
		p.Add(e)
	}
	title, _ := m.detailTitle()
	if m.marks.count() > 0 {
		_, subject := m.subjectOfKey()
		title = say(strong, subject)
	}
	m.open(inActions, "", p).title = join(say(muted, "Actions: "), title)
}

// act closes the list of actions, and does one.
func (m *model) act(b binding) tea.Cmd {
	m.close()
	if b.when != nil && !b.when(m) {
		m.tellWhyNot(b)
		return nil
	}
	return b.do(m, strings.Fields(b.keys)[0])
}

func (m *model) tellWhyNot(b binding) { m.tell(caution, "Cannot "+b.label+": "+b.obstacle(m)+".") }

// actByKey does the action whose key was pressed in the list.
func (m *model) actByKey(pressed tea.KeyPressMsg) tea.Cmd {
	for _, b := range m.rowActions() {
		if key.Matches(pressed, b.key) {
			return m.act(b)
		}
	}
	return nil
}

// explainKey says why a key did nothing.
func (m *model) explainKey(pressed tea.KeyPressMsg) {
	for _, b := range m.keys {
		switch {
		case b.scope&inTree == 0 || !key.Matches(pressed, b.key):
		case b.label == "" && b.whyNot != nil:
			m.tell(caution, sentence(b.whyNot(m)))
		case !onRow(m) && (b.label != "" || b.keys == "."):
			m.tell(caution, "There is no row to act on.")
		case b.label != "":
			m.tellWhyNot(b)
		}
	}
}
