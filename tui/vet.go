package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// orphansInspected bounds the calls that browsing makes for late details. A review fetches the rest.
const orphansInspected = 500

// withOrphansVetted ends a scan. It reads what decides whether something is an orphan: late details, such as a snapshot's shares,
// and then the vetting.
func withOrphansVetted(ctx context.Context, r graph.Reader, inv graph.Inventory, settings graph.Settings) graph.Inventory {
	g := graph.Build(inv, settings)
	late := slices.Concat(g.NodesThat(func(n *graph.Node) bool { return n.Late && n.MayBeOrphan() }),
		g.NodesThat((*graph.Node).AwaitsDetails))
	g = g.Inspected(ctx, r, late[:min(len(late), orphansInspected)], graph.ForReview)
	return g.Inventory.With(g.VettingOf(ctx, r, g.Unvetted(), graph.Vetting{}))
}

// vetNewOrphans vets what has come to look like an orphan since the scan, as a security group does once its instance is deleted.
func (m *model) vetNewOrphans() tea.Cmd {
	if m.vetting || m.opts.Offline || m.tree.partial || m.scan != nil || m.inventory != nil || len(m.tree.unvetted) == 0 {
		return nil
	}
	m.vetting = true
	ctx, backend, c, scans := m.ctx, m.opts.Backend, m.tree.catalog, m.scans
	return later(func() outcome {
		fresh := c.VettingOf(ctx, backend, c.unvetted, graph.Vetting{})
		return func(m *model) tea.Cmd {
			m.vetting = false
			if len(fresh) > 0 && m.scans == scans {
				m.details, m.stale = fresh, true
			}
			return nil
		}
	})
}
