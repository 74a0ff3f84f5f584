package widget

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// Entry is a paragraph: text that wraps beside a lead, such as a bullet.
type Entry struct {
	Lead, Text, Right Line
	Choice            tea.Msg // what choosing it means; set if the cursor can rest on it
	OneLine           bool    // cut the text, and do not wrap it
	ID                uint64  // if set, the cursor stays with it when the page is written again
}

func (e Entry) Layout(width int) []Line {
	lead, aside := e.Lead.Cut(width/2), 0
	if len(e.Right) > 0 {
		aside = e.Right.Width() + 2
	}
	if e.OneLine {
		return []Line{Spread(Join(lead, e.Text), e.Right, width)}
	}
	rows := e.Text.Wrap(max(width/4, width-lead.Width()-aside))
	for i, row := range rows {
		if i == 0 {
			rows[i] = Spread(Join(lead, row), e.Right, width)
		} else {
			rows[i] = Join(Blank(lead.Width()), row).Fit(width)
		}
	}
	return rows
}

// Page is text of any length. Only what is on the screen is ever wrapped.
type Page []Entry

func (p *Page) Add(e Entry)               { *p = append(*p, e) }
func (p *Page) Say(t Tone, text string)   { p.Add(Entry{Text: Say(t, text)}) }
func (p *Page) Item(lead Line, text Line) { p.Add(Entry{Lead: lead, Text: text}) }
func (p *Page) Bullet(text Line)          { p.Item(Say(Muted, "• "), text) }

// Gap leaves one empty row, except at the top.
func (p *Page) Gap() {
	if n := len(*p); n > 0 && !(*p)[n-1].empty() {
		p.Add(Entry{})
	}
}

func (e Entry) empty() bool { return len(e.Text)+len(e.Lead) == 0 }

// WithoutGaps drops the empty rows, for a small window.
func (p Page) WithoutGaps() Page { return slices.DeleteFunc(p, Entry.empty) }

func (p *Page) Section(title, aside string) {
	p.Gap()
	p.Add(Entry{Text: Say(Heading, title), Right: Say(Muted, aside)})
}

func (p *Page) Field(name, value string) {
	if value != "" {
		p.Item(Say(Muted, name).Fit(9), Say(Plain, value))
	}
}

// Listed adds a section with at most limit of some things, and counts the rest.
func Listed[T any](p *Page, title string, all []T, limit int, show func(T) Line) {
	if len(all) == 0 {
		return
	}
	p.Section(title, "")
	for _, one := range all[:min(limit, len(all))] {
		p.Bullet(show(one))
	}
	p.More(len(all) - limit)
}

func (p *Page) More(n int) {
	if n > 0 {
		p.Say(Muted, fmt.Sprintf("  and %d more", n))
	}
}

func (p Page) Layout(width int) []Line {
	var rows []Line
	for _, e := range p {
		rows = append(rows, e.Layout(width)...)
	}
	return rows
}

// Checkbox leads an entry that can be ticked.
func Checkbox(on bool) Line {
	if on {
		return Say(Good, "[x] ")
	}
	return Say(Strong, "[ ] ")
}
