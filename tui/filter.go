package tui

import (
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph/query"
	"unsnarl/tui/internal/widget"
)

// filteredAtOnce is the most resources that are filtered directly in Update. A larger account uses matchLater.
const filteredAtOnce = 10_000

// search is the text of the filter.
type search struct {
	widget.Field
	editing  bool
	typed    string // the last text that parsed
	filter   query.Filter
	applied  string // the text that the rows reflect, which in a large account may lag
	matching bool   // matchLater's command is running
	err      error
}

// edited reads the text after a change. While it does not parse, the rows stay as they are.
func (m *model) edited() {
	q := &m.query
	filter, err := query.ParseFilter(q.String())
	q.err = err
	if err == nil {
		q.typed, q.filter = q.String(), filter
	}
	if len(m.tree.Nodes) <= filteredAtOnce {
		m.applyQuery(nil)
	}
}

// applyQuery filters the rows by the typed text. ready, if not nil, is a sketch that is already filtered.
func (m *model) applyQuery(ready *tree) {
	if q := &m.query; q.applied != q.typed {
		q.applied = q.typed
		m.tree.setFilter(q.filter, ready)
		m.tree.goToName(strings.TrimSpace(q.typed))
		clear(m.marks.whole)
	}
}

// matchLater filters a large account in a command, so that typing never waits for it.
func (m *model) matchLater() tea.Cmd {
	q, t := &m.query, m.tree
	if q.matching || q.applied == q.typed {
		return nil
	}
	q.matching = true
	typed, c, sketch := q.typed, t.catalog, t.sketch()
	sketch.filter, sketch.filterFolds = q.filter, map[ident]fold{0: unfolded}
	return later(func() outcome {
		sketch.load(c)
		return func(m *model) tea.Cmd {
			m.query.matching = false
			if m.query.typed == typed && m.tree.catalog == c && m.tree.edits == sketch.edits {
				m.applyQuery(sketch)
			}
			return nil
		}
	})
}

// acceptFilter ends editing, unless the finished filter is invalid. It applies the filter first, since the next key may mark the rows.
func (m *model) acceptFilter() {
	q := &m.query
	m.applyQuery(nil)
	if strings.TrimSpace(q.String()) != "" {
		q.err = m.tree.checkFilter(q.String())
	}
	q.editing = q.err != nil
}

func (m *model) liftFilter() {
	m.query.Field, m.query.editing = widget.NewField(), false
	m.edited()
	m.applyQuery(nil)
}

// checkFilter reads a finished filter as --where does, so that a kind or region that the scan lacks is an error too.
func (c *catalog) checkFilter(typed string) error {
	_, err := query.ParseWhere(typed)
	if err == nil && !c.partial {
		_, err = query.Select(c.Graph, query.Selection{Where: typed})
	}
	if bad := (*query.FilterError)(nil); errors.As(err, &bad) {
		return bad // without the flag's name
	}
	return err
}
