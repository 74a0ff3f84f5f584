package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

// fewRows is the size of a group that is small enough to start open.
const fewRows = 10

// group is a row that stands for many resources. A view is a group that is not drawn.
type group struct {
	id          ident
	noun, name  string
	subject     string // what a review calls it, if not its title
	about       string // a sentence for the detail pane
	life        graph.Life
	finding     *diagnose.Finding
	members     query.Selected
	indexes     []int32 // of the sure members, then the likely
	skipNew     bool    // deleting it leaves out what was created in the last hour
	summary     bool    // it only shows a total, and cannot be marked or deleted
	folded      bool    // it stands in for a run of its parent's rows
	family      bool    // it is folded, and its rows are of one family
	incomplete  bool    // unread metrics may add members
	hasFamilies bool    // some member is a snapshot, an image or a revision
	start       fold
	price       report.Price
	billed      *billCells // if it is a row of the bill
	oldest      time.Time
	groups      []*group
	tops        []branch
}

func (g *group) title() string { return strings.TrimSpace(g.noun + " " + g.name) }

// describe sets what a review calls the group, and what its pane says.
func (g *group) describe(subject, about string) { g.subject, g.about = subject, about }

// heap makes a group without rows of its own.
func heap(noun, name string, members query.Selected) *group {
	all := members.All()
	g := &group{id: identOf([2]string{noun, name}), noun: noun, name: name, members: members, price: report.PriceInAll(all...)}
	g.indexes = make([]int32, len(all))
	for i, n := range all {
		g.indexes[i], g.hasFamilies = int32(n.Index), g.hasFamilies || hasFamily(n)
		if !n.Created.IsZero() && (g.oldest.IsZero() || n.Created.Before(g.oldest)) {
			g.oldest = n.Created
		}
	}
	return g
}

func (c *catalog) group(noun, name string, members query.Selected) *group {
	g := heap(noun, name, members)
	g.tops = c.thingsFirst(members.All())
	return g
}

// thingsFirst gives a row to each main resource, and folds the plumbing into one row after them.
func (c *catalog) thingsFirst(members []*graph.Node) []branch {
	if len(members) < 2 {
		return c.roots(members)
	}
	things := slices.DeleteFunc(outermost(members), isPlumbing)
	// An ECS service's tasks are beneath it, and need no rows of their own. A stack's members do: they are what it is for.
	var managed []*graph.Node
	for _, n := range things {
		if !n.Info.Stack && slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return e.Relation == graph.Manages }) {
			managed = append(managed, n.WithContents()[1:]...)
		}
	}
	things = slices.DeleteFunc(things, graph.NewNodeSet(managed).Has)
	shown := graph.NewNodeSet(append(managed, withParts(things)...))
	plumbing := slices.DeleteFunc(slices.Clone(members), shown.Has)
	if len(things) == 0 {
		return c.topsOf(members)
	}
	rest := c.topsOf(plumbing)
	if len(rest) > 1 {
		g := heap("", "plumbing", query.Selected{Sure: plumbing})
		g.about, g.subject = "What only connects or configures the rows above: networks, roles and the like.", "the plumbing"
		g.gather(rest)
	}
	return append(c.roots(things), rest...)
}

// isPlumbing is true of plumbing kinds, attachments and fixed parts, and of anything that costs, runs, stores and owns nothing.
func isPlumbing(n *graph.Node) bool {
	kind := n.Info
	matters := !report.PriceOf(n).Free() || n.Serves() || kind.Measured || n.Data != "" || kind.Stack || kind.Owner != ""
	return n.Fixed || kind.Attachment || kind.Plumbing || !matters
}

// withParts returns the nodes and all their parts.
func withParts(nodes []*graph.Node) []*graph.Node {
	all, seen := slices.Clone(nodes), graph.NewNodeSet(nodes)
	for i := 0; i < len(all); i++ {
		for _, child := range all[i].Children {
			if child.Edge.Relation == graph.PartOf && seen.Add(child.Node) {
				all = append(all, child.Node)
			}
		}
	}
	return all
}

// outermost drops each node that is a part of another of the nodes, so that no cost is counted twice.
func outermost(nodes []*graph.Node) []*graph.Node {
	var inner []*graph.Node
	for _, n := range nodes {
		for _, child := range n.Children {
			if child.Edge.Relation == graph.PartOf {
				inner = append(inner, child.Node)
			}
		}
	}
	goesAlong := graph.NewNodeSet(withParts(inner))
	return slices.DeleteFunc(slices.Clone(nodes), goesAlong.Has)
}

func (c *catalog) topsOf(members []*graph.Node) []branch {
	if len(members) > 1 {
		members = c.Tops(members)
	}
	return c.roots(members)
}

// sorted orders groups by cost or age. By name they stay as they came.
func (c *catalog) sorted(groups []*group) []*group {
	taken := c.Inventory.Taken
	slices.SortStableFunc(groups, func(a, b *group) int {
		switch c.order {
		case graph.ByCost:
			return cmp.Compare(b.price.Monthly, a.price.Monthly)
		case graph.ByAge:
			return cmp.Or(a.oldest, taken).Compare(cmp.Or(b.oldest, taken))
		}
		return 0
	})
	return groups
}

// byName sorts groups by name, so that they keep their places while their members are being deleted.
func byName(groups []*group) []*group {
	slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(a.name, b.name) })
	return groups
}
