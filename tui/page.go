package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// entry is a paragraph: text that wraps beside a lead, such as a bullet.
type entry struct {
	lead, text, right line
	choose            func(*model) tea.Cmd // set if the cursor can rest on it
	id                ident                // if set, the cursor stays with it when the page is written again
}

func (e entry) layout(width int) []line {
	lead, aside := e.lead.cut(width/2), 0
	if len(e.right) > 0 {
		aside = e.right.width() + 2
	}
	rows := e.text.wrap(max(width/4, width-lead.width()-aside))
	for i, row := range rows {
		if i == 0 {
			rows[i] = spread(join(lead, row), e.right, width)
		} else {
			rows[i] = join(blank(lead.width()), row).fit(width)
		}
	}
	return rows
}

// page is text of any length. Only what is on the screen is ever wrapped.
type page []entry

func (p *page) add(e entry)               { *p = append(*p, e) }
func (p *page) say(t tone, text string)   { p.add(entry{text: say(t, text)}) }
func (p *page) item(lead line, text line) { p.add(entry{lead: lead, text: text}) }
func (p *page) bullet(text line)          { p.item(say(muted, "• "), text) }

// gap leaves one empty row, except at the top.
func (p *page) gap() {
	if n := len(*p); n > 0 && len((*p)[n-1].text)+len((*p)[n-1].lead) > 0 {
		p.add(entry{})
	}
}

func (p *page) section(title, aside string) {
	p.gap()
	p.add(entry{text: say(heading, title), right: say(muted, aside)})
}

func (p *page) field(name, value string) {
	if value != "" {
		p.item(say(muted, name).fit(9), say(plain, value))
	}
}

// listed adds a section with at most limit of some things, and counts the rest.
func listed[T any](p *page, title string, all []T, limit int, show func(T) line) {
	if len(all) == 0 {
		return
	}
	p.section(title, "")
	for _, one := range all[:min(limit, len(all))] {
		p.bullet(show(one))
	}
	p.more(len(all) - limit)
}

func (p *page) more(n int) {
	if n > 0 {
		p.say(muted, fmt.Sprintf("  and %d more", n))
	}
}

func (p page) layout(width int) []line {
	var rows []line
	for _, e := range p {
		rows = append(rows, e.layout(width)...)
	}
	return rows
}

// pager is a window on a page, with a cursor if the page has choices.
type pager struct {
	page          page
	width, height int
	top, skip     int // the first entry in the window, and how many of its rows are above it
	cursor        int
}

// window returns the rows on the screen, the entry that each belongs to, and whether more follow.
func (p *pager) window() (rows []line, entries []int, more bool) {
	for i := p.top; i < len(p.page); i++ {
		laid := p.page[i].layout(p.width)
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

// draw gives each row a gutter for the cursor on its left, and a sign of more on its right.
func (p *pager) draw() []line {
	rows, entries, more := p.window()
	for i, row := range rows {
		edge := blank(2)
		switch {
		case i == len(rows)-1 && more:
			edge = say(accent, " ↓")
		case i == 0 && p.top+p.skip > 0:
			edge = say(accent, " ↑")
		}
		if rows[i] = join(blank(1), row, edge); entries[i] == p.cursor && p.page[p.cursor].choose != nil {
			rows[i] = join(join(say(accent, "▌"), row).highlighted(), edge)
		}
	}
	return exactly(rows, p.height)
}

// resize takes the room that draw may fill.
func (p *pager) resize(width, height int) {
	if width = max(1, width-3); width != p.width || height != p.height {
		p.width, p.height = width, max(0, height)
		p.scroll(0)
	}
}

// show replaces the page and keeps the place.
func (p *pager) show(next page) {
	if p.cursor < len(p.page) && p.page[p.cursor].id != 0 {
		if i := slices.IndexFunc(next, func(e entry) bool { return e.id == p.page[p.cursor].id }); i >= 0 {
			if !p.visible(0) {
				p.top += i - p.cursor
			}
			p.cursor = i
		}
	}
	p.page = next
	p.top = max(0, min(p.top, len(next)-1))
	p.scroll(0)
	if p.cursor >= len(next) || next[p.cursor].choose == nil {
		p.cursor = max(0, p.nextChoice(-1, 1))
	}
}

func (p *pager) rowsOf(i int) int { return len(p.page[i].layout(p.width)) }

func (p *pager) scroll(by int) {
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
		p.scroll(len(rows) - p.height)
	}
}

func (p *pager) nextChoice(from, step int) int {
	for i := from + step; i >= 0 && i < len(p.page); i += step {
		if p.page[i].choose != nil {
			return i
		}
	}
	return -1
}

func (p *pager) visible(i int) bool {
	_, entries, _ := p.window()
	return len(entries) > 0 && i >= entries[0] && i <= entries[len(entries)-1]
}

// move goes to the next choice if that is in sight, and scrolls otherwise, so
// that the text between choices can be read too.
func (p *pager) move(by int) {
	if by != 1 && by != -1 {
		p.scroll(by)
		if first := p.nextChoice(p.top-1, 1); !p.visible(p.cursor) && p.visible(first) {
			p.cursor = first
		}
		return
	}
	next := p.nextChoice(p.cursor, by)
	if !p.visible(next) {
		p.scroll(by)
	}
	if !p.visible(next) {
		return
	}
	p.cursor = next
	for tries := p.rowsOf(next); tries > 0 && by > 0 && next > p.top && !p.visible(next+1); tries-- {
		p.scroll(1)
	}
	if next == p.top {
		p.skip = 0
	}
}

func (p *pager) home() { p.top, p.skip, p.cursor = 0, 0, max(0, p.nextChoice(-1, 1)) }

func (p *pager) end() {
	p.top, p.cursor = max(0, len(p.page)-1), max(0, p.nextChoice(len(p.page), -1))
	p.scroll(1 << 20)
}

// chosen returns what the entry under the cursor does. One out of sight does nothing.
func (p *pager) chosen() func(*model) tea.Cmd {
	if !p.visible(p.cursor) {
		return nil
	}
	return p.page[p.cursor].choose
}

func checkbox(on bool) line {
	if on {
		return say(good, "[x] ")
	}
	return say(strong, "[ ] ")
}
