package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// subjectOfKey returns what a key acts on: the marks, or else the cursor's row.
func (m *model) subjectOfKey() (chosen query.Selected, subject string) {
	t, row := m.tree, m.tree.current()
	switch {
	case m.marks.count() > 0:
		return m.marks.selected(t.catalog), text.Count(m.marks.count(), "marked resource")
	case row.group != nil:
		return t.selected(row.group), cmp.Or(row.group.subject, row.group.title())
	}
	n := cmp.Or(row.node().GoesWith(), row.node())
	return query.Selected{Sure: []*graph.Node{n}, ByID: []*graph.Node{n}}, n.Title()
}

// keep asks for a reason and stores a keep. If the selection is already kept, it offers to release it.
func (m *model) keep() {
	chosen, subject := m.subjectOfKey()
	nodes, keeper := chosen.All(), m.opts.Keeper
	own := map[graph.Key]bool{}
	for _, k := range m.opts.Settings.Keeps {
		own[k.Key] = true
	}
	if len(nodes) == 0 {
		return
	}
	if !slices.ContainsFunc(nodes, func(n *graph.Node) bool { return !own[n.Key] }) {
		m.question = &question{words: "Stop keeping " + subject + "?", answer: func(m *model, _ string) tea.Cmd {
			return m.changeKeeps("Removed the keep of "+subject+".", func(ctx context.Context) error {
				return keeper.Release(ctx, graph.Keys(nodes))
			})
		}}
		return
	}
	var items []graph.Item
	for _, n := range nodes {
		if !own[n.Key] {
			items = append(items, n.Item())
		}
	}
	m.askFor("Reason to keep "+subject, "", func(m *model, reason string) tea.Cmd {
		m.marks = newMarks()
		return m.changeKeeps("Kept "+subject+". No plan will delete it.", func(ctx context.Context) error {
			return keeper.Keep(ctx, items, strings.TrimSpace(reason))
		})
	})
}

// rereadKeeps loads the keeps again, since another process may have changed them.
func (m *model) rereadKeeps() tea.Cmd {
	keeper := m.opts.Keeper
	if keeper == nil || !m.scanned {
		return nil
	}
	return later(func() outcome {
		keeps, err := keeper.Keeps()
		return func(m *model) tea.Cmd {
			if err != nil {
				m.report("The keeps could not be read", err, "")
				return nil
			}
			m.opts.Settings.Keeps, m.stale = keeps, true
			return nil
		}
	})
}

func (m *model) changeKeeps(done string, change func(context.Context) error) tea.Cmd {
	ctx, keeper := m.ctx, m.opts.Keeper
	return later(func() outcome {
		err := change(ctx)
		var keeps []graph.Keep
		if err == nil {
			keeps, err = keeper.Keeps()
		}
		return func(m *model) tea.Cmd {
			if err != nil {
				m.report("The keep was not saved", err, "")
				return nil
			}
			m.opts.Settings.Keeps, m.stale = keeps, true
			m.tell(good, done)
			return nil
		}
	})
}
