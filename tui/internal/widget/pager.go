package widget

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// Pager is a window on a page, with a cursor if the page has choices.
type Pager struct {
	page          Page
	width, height int
	top, skip     int // the first entry in the window, and how many of its rows are above it
	cursor        int
	sought        string // in lower case; see Search
	hit           int    // the entry that the search is at
}

// window returns the rows on the screen, the entry that each belongs to, and whether more follow.
func (p *Pager) window() (rows []Line, entries []int, more bool) {
	for i := p.top; i < len(p.page); i++ {
		laid := p.page[i].Layout(p.width)
		if i == p.top {
			laid = laid[min(p.skip, len(laid)-1):]
		}
		for _, row := range laid {
			if len(rows) >= p.height {
				return rows, entries, true
			}
			rows, entries = append(rows, row), append(entries, i)
		}
	}
	return rows, entries, false
}

// Draw returns the visible rows, with a cursor gutter on the left and scroll arrows on the right.
func (p *Pager) Draw() []Line {
	rows, entries, more := p.window()
	for i, row := range rows {
		edge := Blank(2)
		switch {
		case i == len(rows)-1 && more:
			edge = Say(Accent, " ↓")
		case i == 0 && p.top+p.skip > 0:
			edge = Say(Accent, " ↑")
		}
		rows[i] = Join(Blank(1), row, edge)
		if p.matches(entries[i]) {
			rows[i] = Join(Say(Caution, "»"), row, edge)
		}
		if p.sought != "" && entries[i] == p.hit && p.matches(p.hit) || entries[i] == p.cursor && p.page[p.cursor].Choice != nil {
			rows[i] = Join(Join(Say(Accent, "▌"), row).Highlighted(), edge)
		}
	}
	return Exactly(rows, p.height)
}

// Resize sets the space that Draw may fill.
func (p *Pager) Resize(width, height int) {
	width = max(1, width-3)
	if width != p.width || height != p.height {
		p.width, p.height = width, max(0, height)
		p.Scroll(0)
	}
}

// Show replaces the page, and keeps the scroll position and the cursor.
func (p *Pager) Show(next Page) {
	if p.cursor < len(p.page) && p.page[p.cursor].ID != 0 {
		if i := slices.IndexFunc(next, func(e Entry) bool { return e.ID == p.page[p.cursor].ID }); i >= 0 {
			if !p.visible(0) {
				p.top += i - p.cursor
			}
			p.cursor = i
		}
	}
	p.page = next
	p.top = max(0, min(p.top, len(next)-1))
	p.Scroll(0)
	if p.cursor >= len(next) || next[p.cursor].Choice == nil {
		p.cursor = max(0, p.nextChoice(-1, 1))
	}
}

func (p *Pager) rowsOf(i int) int { return len(p.page[i].Layout(p.width)) }

func (p *Pager) Scroll(by int) {
	if len(p.page) == 0 || p.width == 0 {
		return
	}
	for p.skip += by; p.skip < 0 && p.top > 0; p.skip += p.rowsOf(p.top) {
		p.top--
	}
	for p.top < len(p.page)-1 && p.skip >= p.rowsOf(p.top) {
		p.skip -= p.rowsOf(p.top)
		p.top++
	}
	p.skip = max(0, min(p.skip, p.rowsOf(p.top)-1))
	if rows, _, _ := p.window(); len(rows) < p.height && p.top+p.skip > 0 {
		p.Scroll(len(rows) - p.height)
	}
}

func (p *Pager) nextChoice(from, step int) int {
	for i := from + step; i >= 0 && i < len(p.page); i += step {
		if p.page[i].Choice != nil {
			return i
		}
	}
	return -1
}

func (p *Pager) visible(i int) bool {
	_, entries, _ := p.window()
	return len(entries) > 0 && i >= entries[0] && i <= entries[len(entries)-1]
}

// Move goes to the next choice if it is visible, and scrolls otherwise, so that the text between choices can be read too.
func (p *Pager) Move(by int) {
	if by != 1 && by != -1 {
		p.Scroll(by)
		if first := p.nextChoice(p.top-1, 1); !p.visible(p.cursor) && p.visible(first) {
			p.cursor = first
		}
		return
	}
	next := p.nextChoice(p.cursor, by)
	if !p.visible(next) {
		p.Scroll(by)
	}
	if !p.visible(next) {
		return
	}
	p.cursor = next
	for tries := p.rowsOf(next); tries > 0 && by > 0 && next > p.top && !p.visible(next+1); tries-- {
		p.Scroll(1)
	}
	if next == p.top {
		p.skip = 0
	}
}

func (p *Pager) Home() { p.top, p.skip, p.cursor = 0, 0, max(0, p.nextChoice(-1, 1)) }

func (p *Pager) End() {
	p.top, p.cursor = max(0, len(p.page)-1), max(0, p.nextChoice(len(p.page), -1))
	p.Scroll(1 << 20)
}

// Chosen returns the Choice of the entry under the cursor, or nil if that entry is off the screen.
func (p *Pager) Chosen() tea.Msg {
	if !p.visible(p.cursor) {
		return nil
	}
	return p.page[p.cursor].Choice
}

func (p *Pager) Size() (width, height int) { return p.width, p.height }

// Point puts the cursor on the choice in a row of the window, and reports whether there is one.
func (p *Pager) Point(row int) bool {
	_, entries, _ := p.window()
	if row < 0 || row >= len(entries) || p.page[entries[row]].Choice == nil {
		return false
	}
	p.cursor = entries[row]
	return true
}
