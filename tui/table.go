package tui

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// grouping is what the Table gathers its rows by.
type grouping string

const (
	byContact grouping = "contact"
	byKind    grouping = "kind"
	byRegion  grouping = "region"
	byAccount grouping = "account"
	ungrouped grouping = "nothing"
)

func (m *model) cycleGrouping() {
	all := []grouping{byContact, byKind, byRegion, byAccount, ungrouped}
	if len(m.tree.Inventory.Accounts) < 2 {
		all = slices.DeleteFunc(all, func(g grouping) bool { return g == byAccount })
	}
	m.grouping = all[(slices.Index(all, m.grouping)+1)%len(all)]
	m.stale = true
}

// host returns the resource whose Table row includes n: n itself, or the parent of a fixed part or an attachment.
func host(n *graph.Node) *graph.Node {
	if whole := n.GoesWith(); whole != nil {
		return whole
	}
	if whole := n.Whole(); whole != nil && n.Info.Attachment && report.ReasonOf(n) == "" {
		return cmp.Or(whole.GoesWith(), whole)
	}
	return n
}

// table is a flat list, in which each cost is on exactly one row.
func (c *catalog) table(sorted []*graph.Node) *group {
	hosts := slices.DeleteFunc(slices.Clone(sorted), func(n *graph.Node) bool { return host(n) != n })
	if c.order == graph.ByCost {
		slices.SortStableFunc(hosts, func(a, b *graph.Node) int {
			return cmp.Compare(c.facts[b.Index].flat.Monthly, c.facts[a.Index].flat.Monthly)
		})
	}
	whole := c.flatGroup("", "the table", hosts)
	if c.grouping == ungrouped {
		return whole
	}
	members := map[string][]*graph.Node{}
	for _, n := range hosts {
		name := c.groupName(n)
		members[name] = append(members[name], n)
	}
	whole.tops = nil
	for name, nodes := range members {
		g := c.flatGroup(string(c.grouping), name, nodes)
		if c.grouping == byContact {
			g.members = query.OfContact(nodes)
		}
		if name == "" {
			g.noun, g.name = "", "no "+string(c.grouping)
		}
		whole.groups = append(whole.groups, g)
	}
	whole.groups = c.sorted(byName(whole.groups))
	return whole
}

func (c *catalog) groupName(n *graph.Node) string {
	switch c.grouping {
	case byKind:
		return cmp.Or(text.Clean(n.Type), n.Kind)
	case byRegion:
		return n.Region
	case byAccount:
		return accountName(c.Inventory.Account(n.Account))
	}
	return n.Contact
}

func (c *catalog) flatGroup(noun, name string, nodes []*graph.Node) *group {
	g := heap(noun, name, query.Selected{Sure: nodes})
	g.price, g.tops = report.Price{}, make([]branch, len(nodes))
	for i, n := range nodes {
		g.tops[i] = branch{Child: graph.Child{Node: n}, id: c.facts[n.Index].id, index: int32(n.Index)}
		g.price = g.price.Plus(c.facts[n.Index].flat)
	}
	return g
}
