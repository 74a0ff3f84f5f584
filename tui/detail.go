package tui

import (
	"strings"

	"unsnarl/graph/report"
	"unsnarl/tui/internal/widget"

	tea "charm.land/bubbletea/v2"
)

// detail is the pane that explains the cursor's row. Its text is built in a command, since a VPC may hold 100,000 resources.
type detail struct {
	widget.Pager
	of      ident
	from    *catalog
	seen    seen
	writing bool
}

// seen stands for an angle, and can be compared.
type seen struct {
	view   view
	filter string
	short  bool
}

type detailMsg struct {
	of   ident
	seen seen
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
	a := angle{m.tree.view, m.tree.filter, !m.layout().wide}
	now := seen{a.view, m.query.applied, a.short}
	if d.writing || d.from == c && d.seen == now || d.of == 0 {
		return nil
	}
	d.writing = true
	return func() tea.Msg { return detailMsg{r.id(), now, c, c.describe(r, a)} }
}

func (d *detail) written(msg detailMsg) {
	d.writing = false
	if msg.of == d.of {
		d.from, d.seen = msg.from, msg.seen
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
		if known := m.tree.facts[r.branch.index].standing; s == m.tree.standing(r.node()) && !m.tree.pending(r.node()) &&
			known != report.Ready {
			s.word = known.Word
		}
		return say(strong, r.node().Title()), say(s.tone, s.glyph+" "+strings.ToUpper(s.word))
	}
	return nil, nil
}
