package widget

import (
	"slices"
	"strings"
)

// Search highlights the entries that contain some text, in any case, and goes to the first that is not above the window.
// An empty text ends the search.
func (p *Pager) Search(sought string) {
	p.sought, p.hit = strings.ToLower(sought), p.top-1
	p.NextHit(1)
}

// NextHit goes to the next entry that the search matches, or with -1 to the one before. It wraps round.
func (p *Pager) NextHit(step int) {
	size := len(p.page)
	for tries := 1; tries <= size; tries++ {
		i := ((p.hit+step*tries)%size + size) % size
		if !p.matches(i) {
			continue
		}
		const context = 2
		p.hit, p.top, p.skip = i, i, 0
		p.Scroll(-context)
		if p.page[i].Choice != nil {
			p.cursor = i
		}
		return
	}
}

// Hits returns which match the search is at, from 1, and how many there are.
func (p *Pager) Hits() (at, total int) {
	for i := range p.page {
		if p.matches(i) {
			total++
			if i <= p.hit {
				at = total
			}
		}
	}
	return at, total
}

func (p *Pager) matches(i int) bool {
	if p.sought == "" {
		return false
	}
	var all strings.Builder
	for _, s := range slices.Concat(p.page[i].Lead, p.page[i].Text) {
		all.WriteString(s.text)
	}
	return strings.Contains(strings.ToLower(all.String()), p.sought)
}
