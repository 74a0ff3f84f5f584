package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph/diagnose"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// describeGroup counts, as the group's row does, only the members that pass the filter.
func (c *catalog) describeGroup(p *page, g *group, a angle) {
	if f := g.finding; f != nil {
		if f.Verdict == diagnose.StillHeld && len(f.Nodes) > 0 {
			c.describeState(p, report.Explain(c.Graph, f.Nodes[0], 2*detailList))
		}
		advise(p, *f)
		p.Section("The error", "")
		p.Say(muted, f.Clue.Message)
		return
	}
	if c.partial {
		p.Say(muted, "The scan is still running, so there may be more.")
	} else {
		for about := range strings.Lines(g.about) {
			p.Say(plain, strings.TrimSpace(about))
		}
	}
	chosen, price, summary := g.members, g.price, text.Count(len(g.indexes), "resource")
	if len(a.filter) > 0 {
		chosen, price = query.Filtered(c.Graph, g.members, a.filter), report.Price{}
		for _, n := range chosen.All() {
			price = price.Plus(c.priceOfMatch(int32(n.Index), a.view, a.filter.Matches))
		}
		summary = fmt.Sprintf("The filter matches %d of %s", len(chosen.All()), summary)
	}
	members := chosen.All()
	if len(members) == 0 {
		return
	}
	if likely := len(chosen.Likely); likely > 0 {
		summary += fmt.Sprintf(", %d of them only a likely match", likely)
	}
	if !price.Free() {
		summary += "; an estimated " + price.String()
	}
	p.Say(plain, summary+".")
	if dearest := c.dearest(outermost(members), costliest); len(dearest) > 0 && !g.family {
		p.Section("Costliest", "")
		for _, n := range dearest {
			s := c.standing(n)
			figures := join(say(s.tone, s.word), say(plain, c.facts[n.Index].price.Short()).FlushRight(10))
			p.Add(entry{Lead: say(s.tone, s.glyph+" "), Text: named(n), Right: figures})
		}
	}
	counts := map[string]int{}
	for _, n := range members {
		counts[n.Info.Noun]++
	}
	p.Section("What is in it", "")
	commonest := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, noun := range slices.SortedFunc(maps.Keys(counts), commonest) {
		p.Item(say(muted, fmt.Sprintf("%4d  ", counts[noun])), say(plain, noun))
	}
}
