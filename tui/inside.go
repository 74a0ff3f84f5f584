package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph/report"
)

func canLookInside(m *model) bool {
	return !m.opts.Offline && onResource(m) && m.tree.current().node().Info.LooksInside
}

func whyNoInside(m *model) string {
	switch n := m.tree.current().node(); {
	case n != nil && !n.Info.LooksInside:
		return "that is for buckets, repositories and log groups"
	case m.opts.Offline:
		return "this is a saved scan"
	}
	return ""
}

// lookInside lists what the cursor's resource holds. The list lasts only as long as its dialog.
func (m *model) lookInside() tea.Cmd {
	n, ctx, backend := m.tree.current().node(), m.ctx, m.opts.Backend
	return m.openLater(inReader, "Inside "+n.Title(), "Listing names and dates…", func() page {
		var p page
		contents, err := backend.LookInside(ctx, n.Resource)
		if err != nil {
			p.Say(caution, "It could not be read: "+err.Error()+".")
			return p
		}
		p.Say(plain, report.ContentsSummary(contents, time.Now()))
		for _, list := range contents.Lists {
			p.Section(list.Heading, "")
			for _, e := range list.Entries {
				p.Item(say(muted, report.EntryDate(e)+"  "), say(plain, e.Name).Add(muted, "  "+e.Detail))
			}
			p.More(list.More)
		}
		return p
	})
}
