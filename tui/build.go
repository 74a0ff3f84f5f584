package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/run"
)

// newest returns a function that builds the up-to-date graph. The function is safe to call in a command.
func (m *model) newest() func() *graph.Graph {
	g, inventory, settings, read := m.tree.Graph, m.inventory, m.opts.Settings, m.readings
	details := m.details
	if m.inspected != nil {
		g = m.inspected
	}
	var runs []*run.Run
	for _, j := range m.since {
		if run := j.run.Load(); run != nil {
			runs = append(runs, run)
		}
	}
	return func() *graph.Graph {
		var gone []graph.Key
		for _, run := range runs {
			gone = append(gone, run.Gone()...)
		}
		inv := g.Inventory
		if inventory != nil {
			inv = inventory()
		}
		if len(details) > 0 {
			inv = inv.With(details)
		}
		fresh := read.news(inv.Resources)
		changed := inventory != nil || len(fresh)+len(details) > 0 || !slices.Equal(settings.Keeps, g.Settings.Keeps)
		if changed || slices.ContainsFunc(gone, func(key graph.Key) bool { return g.Node(key) != nil }) {
			return graph.Build(inv.Update(fresh, gone), settings)
		}
		return g
	}
}

// build starts making a new catalog and its rows, if the current one is stale.
func (m *model) build() tea.Cmd {
	if !m.stale || m.building {
		return nil
	}
	newest, o, old, sketch, era := m.newest(), m.outline, m.tree.catalog, m.tree.sketch(), m.era
	m.stale, m.building, m.inventory, m.inspected, m.details = false, true, nil, nil, nil
	return later(func() outcome {
		sketch.load(newCatalog(newest(), o))
		places := old.placesIn(sketch.Graph)
		return func(m *model) tea.Cmd {
			m.building = false
			if m.era != era {
				return nil
			}
			// Keep the cursor at the top if the operator has not moved it, and move it there when the order changes.
			resting := m.tree.cursor == 0 && (m.tree.partial || m.tree.current().group != nil && !m.touched)
			rearranged := sketch.order != m.tree.order || sketch.grouping != m.tree.grouping
			m.tree.adopt(sketch)
			if resting || rearranged {
				m.tree.cursor, m.tree.top = 0, 0
			}
			m.marks.carry(places, len(sketch.Nodes))
			m.landBill()
			return tea.Batch(m.land(), m.vetNewOrphans())
		}
	})
}

func (m *model) cycleOrder() {
	m.order = graph.Orders[(slices.Index(graph.Orders, m.order)+1)%len(graph.Orders)]
	m.stale = true
}
