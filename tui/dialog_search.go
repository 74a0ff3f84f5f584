package tui

import (
	"fmt"

	"unsnarl/tui/internal/widget"
)

// searchable is the dialogs in which / finds text.
const searchable = inReader | inList | inGaps | inPastRuns

func (m *model) startSearch() {
	d := m.dialog()
	d.sought, d.searching = widget.NewField(), true
	d.Search("")
}

func (m *model) cancelSearch() {
	m.startSearch()
	m.dialog().searching = false
}

func hasSearch(m *model) bool { return !m.dialog().sought.Empty() }

// searchLine is the status line of a dialog that is being searched.
func (d *dialog) searchLine(width int) line {
	typed := say(strong, d.sought.String())
	if d.searching {
		typed = d.sought.Draw(strong, width/2)
	}
	var count line
	if at, total := d.Hits(); total > 0 {
		count = say(muted, fmt.Sprintf("%d of %d ", at, total))
	} else if !d.sought.Empty() {
		count = say(caution, "not found ")
	}
	return spread(join(say(heading, " / "), typed), count, width)
}
