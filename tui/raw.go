package tui

import (
	"bytes"
	"encoding/json"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// showRaw shows AWS's description of the cursor's resource as a file would store it, under a list of what that leaves out.
func (m *model) showRaw() tea.Cmd {
	n := m.tree.current().node()
	return m.openLater(inReader, "AWS's description of "+n.Title(), "", func() page { return rawPage(n.Stored()) })
}

func rawPage(r *graph.Resource) page {
	var p page
	var indented bytes.Buffer
	if json.Indent(&indented, r.Raw, "", "  ") != nil {
		p.Say(muted, "AWS gave no description of its own for this resource.")
		return p
	}
	if r.LeftOut != "" {
		p.Section("Left out", "")
		for field := range strings.SplitSeq(r.LeftOut, "\n") {
			p.Item(say(caution, "! "), say(plain, field))
		}
		p.Gap()
	}
	for row := range strings.SplitSeq(indented.String(), "\n") {
		body := strings.TrimLeft(row, " ")
		lead := blank(len(row) - len(body))
		if name, value, ok := strings.Cut(body, `": `); ok {
			p.Item(lead, say(accent, name+`": `).Add(plain, value))
		} else {
			p.Item(lead, say(plain, body))
		}
	}
	return p
}
