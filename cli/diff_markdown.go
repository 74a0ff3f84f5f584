package cli

import (
	"slices"
	"time"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// changesInMarkdown writes a message for people. It has lists, since chat programs do not draw tables, and each starts with the dearest.
func (p *page) changesInMarkdown(g *graph.Graph, since time.Time, c graph.Changes) {
	plain := report.PlainMarkdown
	p.linef("# What has changed since %s", since.UTC().Format(time.DateOnly))
	for _, account := range g.Inventory.Accounts {
		p.headf("%s", plain(accountLine(account)))
	}
	list := func(heading string, nodes []*graph.Node, words func(*graph.Node) string) {
		if len(nodes) == 0 {
			return
		}
		nodes = slices.Clone(nodes)
		report.SortByPrice(nodes)
		p.headf("## %s", plain(heading+": "+report.Totals(nodes)))
		p.linef("")
		for _, n := range nodes[:min(len(nodes), shortList)] {
			title := plain(report.WithID(n.Title(), n.ID))
			if g.Node(n.Key) == n {
				title = report.MarkdownLink(report.WithID(n.Title(), n.ID), n.Console)
			}
			p.linef("- %s", joinSome(title, plain(words(n))))
		}
		if len(nodes) > shortList {
			p.linef("- %s", plain("and "+report.Totals(nodes[shortList:])))
		}
	}
	usual := func(n *graph.Node) string { return joinSome(report.PriceOf(n).Short(), n.Contact, report.ReasonOf(n)) }
	var dearer []*graph.Node
	was := map[*graph.Node]float64{}
	for _, rise := range c.Dearer {
		dearer, was[rise.Node] = append(dearer, rise.Node), rise.Was
	}
	list("Newly orphaned", c.Orphaned, usual)
	list("Dearer", dearer, func(n *graph.Node) string { return "from " + text.Money(was[n]) + " to " + usual(n) })
	list("New", c.New, usual)
	list("Gone", c.Gone, func(n *graph.Node) string { return joinSome(report.PriceOf(n).Short(), n.Contact) })
	list("Looked for in only one of the two scans", c.Unseen, usual)
	if len(c.New)+len(c.Gone)+len(c.Orphaned)+len(c.Dearer)+len(c.Unseen) == 0 {
		p.headf("Nothing is new, gone, newly orphaned or dearer.")
	} else {
		p.headf("Costs are estimated from us-east-1 prices of %s.", aws.PricesDate)
	}
	for _, gap := range graph.GapLines(g.Inventory.Gaps) {
		p.headf("Gap: %s", plain(gap))
	}
	for _, line := range report.Unread(g) {
		p.headf("%s", plain(line))
	}
}
