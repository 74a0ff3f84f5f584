package tui

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

const (
	overviewTags = 30
	// fewSuspects is the most rows that still leave room, on a small screen, for the groups that follow.
	fewSuspects = 6
	// manySuspects is the most costly suspects that get a row each.
	manySuspects = 10
)

// overviewGroups answers two questions: what could be deleted, and where does the money go?
func (c *catalog) overviewGroups(orphans, owners, contacts, tags []*group) []*group {
	var groups []*group
	if suspects := c.Suspects(); len(suspects) > 0 {
		groups = append(groups, c.suspectsGroup(suspects))
	}
	// Free resources are not worth listing as too young to tell.
	young := slices.DeleteFunc(slices.Clone(c.Nodes), func(n *graph.Node) bool { return !n.QuietSoFar() || billed(n).Free() })
	if len(young) > 0 {
		g := c.plainGroup("Quiet, but too young to tell", young)
		g.subject, g.about = "what is quiet so far", "No work so far. Nothing is called idle until it is 14 days old."
		groups = append(groups, g)
	}
	for _, all := range orphans {
		g := *all
		g.name, g.subject, g.start = "Orphans", all.name, shut
		if len(groups) == 0 && len(g.groups)+len(g.tops) <= fewSuspects {
			g.start = opened
		}
		groups = append(groups, &g)
	}
	if parked := slices.DeleteFunc(slices.Clone(c.Nodes), func(n *graph.Node) bool { return !n.Parked() }); len(parked) > 0 {
		groups = append(groups, c.parkedGroup(parked))
	}
	if lapsed := c.NodesThat((*graph.Node).Lapsed); len(lapsed) > 0 {
		g := c.plainGroup("Keeps past their date", lapsed)
		g.describe("the keeps that are past their date", "These are still kept. Decide again: L renews a keep, or releases it.")
		groups = append(groups, g)
	}
	if len(c.Nodes) == 0 {
		return groups
	}
	whole := heap("", "Where the money goes", query.Selected{Sure: c.Nodes})
	whole.about = "All that was scanned. The rows beneath add up: each cost is counted once."
	if len(c.statements) == 0 {
		whole.about += " It leaves out other regions, traffic, and types that have no kind. $ reads the bill."
	}
	whole.summary, whole.start = true, opened
	if len(c.Inventory.Accounts) > 1 {
		whole.groups = c.accountGroups()
	} else {
		whole.groups = c.shares(owners, contacts, tags)
	}
	return append(groups, whole)
}

// suspectsGroup shows the costliest suspects, and folds the others so that it stays short. Those that something uses come last.
func (c *catalog) suspectsGroup(suspects []*graph.Node) *group {
	g := c.plainGroup("Suspects", suspects)
	g.describe("the suspects", "Probably unused, but the evidence can be wrong. Ask before you delete.")
	g.start, g.incomplete = opened, c.unmeasured > 0
	var costly, free, used []*graph.Node
	for _, n := range outermost(suspects) {
		switch {
		case slices.ContainsFunc(n.Users(), func(e *graph.Edge) bool { return isWanted(e.Actor()) }):
			used = append(used, n)
		case c.facts[n.Index].price.Free():
			free = append(free, n)
		default:
			costly = append(costly, n)
		}
	}
	first, second, third, price := c.roots(costly), c.roots(free), c.roots(used), c.blockers.price
	if len(first) == 0 {
		first, second = second, nil
	}
	if cut := afterLines(first, manySuspects); afterLines(first, manySuspects+1) < len(first) {
		foldOf("", "more suspects", first[cut:], price).describe("the other suspects", "The suspects that the rows above leave out.")
	}
	if len(second) > 1 && len(first)+len(second) > fewSuspects {
		foldOf("", "costing nothing", second, price).
			describe("the suspects that cost nothing", "Suspects that are not billed while they are idle.")
	}
	if len(third) > 0 {
		foldOf("", "quiet, but in use", third, price).
			describe("the suspects that are in use", "They show no traffic, but something that is not a suspect still uses each of them.")
	}
	g.tops = slices.Concat(first, second, third)
	return g
}

// isWanted reports whether a resource shows no sign of being abandoned.
func isWanted(n *graph.Node) bool {
	return n.SelfOrWhole(func(n *graph.Node) bool { return n.Orphan != "" || n.Suspect != "" }) == nil
}

// plainGroup gives each member a row of its own, even if it is beneath another: each is a separate bill.
func (c *catalog) plainGroup(name string, members []*graph.Node) *group {
	g := heap("", name, query.Selected{Sure: members})
	g.tops = c.roots(outermost(members))
	return g
}

func (c *catalog) accountGroups() []*group {
	members := map[string][]*graph.Node{}
	for _, n := range c.Nodes {
		members[n.Account] = append(members[n.Account], n)
	}
	var groups []*group
	for _, a := range c.Inventory.Accounts {
		g := c.group("account", accountName(a), query.Selected{Sure: members[a.ID]})
		g.summary = true
		groups = append(groups, g)
	}
	return c.sorted(groups)
}

// shares splits the account's cost among owners, then contacts, then tags that cover resources not yet counted.
func (c *catalog) shares(owners, contacts, tags []*group) []*group {
	covered := make(cover, len(c.Nodes))
	var groups []*group
	// An owner whose members all belong to a larger one is left out, as an Auto Scaling group's belong to its cluster.
	for _, g := range bySize(owners) {
		if g.life == graph.Dead || covered.news(g) > 0 {
			groups = append(groups, covered.share(g))
		}
	}
	for _, g := range contacts {
		if covered.news(g) > 0 {
			groups = append(groups, covered.share(g))
		}
	}
	limit := len(groups) + overviewTags
	for _, g := range bySize(tags) {
		unshared := slices.ContainsFunc(g.members.Sure, func(n *graph.Node) bool { return !n.Shared })
		if len(groups) < limit && unshared && 2*covered.news(g) > len(g.indexes) {
			groups = append(groups, covered.share(g))
		}
	}
	rest := slices.DeleteFunc(slices.Clone(c.Nodes), func(n *graph.Node) bool { return covered[n.Index] })
	if len(rest) > 0 {
		groups = append(groups, c.unaccounted(rest, covered))
	}
	return c.sorted(byName(groups))
}

func bySize(groups []*group) []*group {
	groups = slices.Clone(groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return len(b.indexes) - len(a.indexes) })
	return groups
}

// cover tracks which resources some group already counts.
type cover []bool

func (covered cover) news(g *group) int {
	count := 0
	for _, i := range g.indexes {
		if !covered[i] {
			count++
		}
	}
	return count
}

// share returns the group with all its members, and only the cost that no earlier group has counted.
func (covered cover) share(g *group) *group {
	share := *g
	share.price = report.Price{}
	for _, n := range withParts(g.members.All()) {
		if !covered[n.Index] {
			share.price = share.price.Plus(billed(n))
		}
		covered[n.Index] = true
	}
	if share.price.Short() != g.price.Short() {
		share.about += " In all it costs " + g.price.String() + "; the rest is counted in another row."
	}
	return &share
}
