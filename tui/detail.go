package tui

import (
	"strings"

	"unsnarl/tui/internal/widget"

	tea "charm.land/bubbletea/v2"
)

// detail is the pane that explains the cursor's row. Its text is built in a command, since a VPC may hold 100,000 resources.
type detail struct {
	widget.Pager
	of      ident
	from    *catalog
	writing bool
}

type detailMsg struct {
	of   ident
	from *catalog
	page page
}

func (m *model) writeDetail() tea.Cmd {
	d, c, r := &m.detail, m.tree.catalog, m.tree.current()
	if d.of != r.id() {
		d.of, d.from = r.id(), nil
		d.Show(nil)
		d.Home()
	}
	if d.writing || d.from == c || d.of == 0 {
		return nil
	}
	d.writing = true
	return func() tea.Msg { return detailMsg{r.id(), c, c.describe(r)} }
}

func (d *detail) written(msg detailMsg) {
	d.writing = false
	if msg.of == d.of {
		d.from = msg.from
		d.Show(msg.page)
	}
}

// detailTitle needs no command, so the pane names the row in the same frame as the cursor.
func (m *model) detailTitle() (title, state line) {
	switch r := m.tree.current(); {
	case r.group != nil:
		title, state, _ = m.groupCells(r.group)
		return title, state
	case r.branch != nil:
		s := m.standing(r.node())
		if known := m.tree.facts[r.branch.index].standing; s == m.tree.standing(r.node()) && !m.tree.pending(r.node()) {
			s.word = known.Word
		}
		return say(strong, r.node().Title()), say(s.tone, s.glyph+" "+strings.ToUpper(s.word))
	}
	return nil, nil
}
