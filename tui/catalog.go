package tui

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

// ident is a hash that identifies a resource or a group across graphs. It is far cheaper than a Key to compare and to keep in a map.
type ident uint64

var identSeed = maphash.MakeSeed()

func identOf[T comparable](v T) ident { return ident(maphash.Comparable(identSeed, v)) }

// then returns the ident of a path extended by a child.
func (path ident) then(child ident) ident {
	mixed := (path<<7 | path>>57) * 0x9e3779b97f4a7c15
	return mixed ^ child
}

// catalog is a graph plus everything that the rows need, precomputed so that key presses are fast. It is made in a command, and immutable.
type catalog struct {
	*graph.Graph
	outline
	facts     []fact // by node index
	views     [viewCount]*group
	findings  []diagnose.Finding
	gaps      []graph.Gap // excludes pending listings
	gapLines  []string
	unread    []string // lines on unread resources and blind spots
	idleKeeps []string
	unjudged  []*graph.Resource // resources whose verdict needs metrics that are not read yet
	unvetted  []*graph.Node
	rank      []int32 // each node's place in the order
}

// outline is what a catalog is made from, besides its graph.
type outline struct {
	order     graph.Order
	grouping  grouping
	readings  readings
	judgeAll  bool // read the metrics of everything, and not only of orphans
	partial   bool // the scan is still running
	selection query.Selection
	clues     []clue.Clue
}

// fact is what a row says about a resource.
type fact struct {
	id       ident
	branches []branch
	parents  []int32
	standing report.Standing
	price    report.Price // with its parts
	flat     report.Price // of its row in the Table
	beneath  float64      // the cost of its subtree
	size     int32        // the size of its subtree
	used     bool
}

// branch is a resource at one place in the tree. It copies the fields that flattening needs, to stay in the processor's cache.
type branch struct {
	graph.Child // with no edge at the top of a group
	id          ident
	index       int32
	forks       bool   // it has children
	within      *group // the row that it is folded into, if any
}

func newCatalog(g *graph.Graph, o outline) *catalog {
	c := &catalog{Graph: g, outline: o, facts: make([]fact, len(g.Nodes)), rank: make([]int32, len(g.Nodes))}
	for _, n := range g.Nodes {
		c.learn(n)
	}
	sorted := c.inOrder()
	for place, n := range sorted {
		c.rank[n.Index] = int32(place)
	}
	for i, n := range g.Nodes {
		c.facts[i].branches = c.branches(n.Children)
	}
	if o.judgeAll {
		c.unjudged = o.readings.unread(g.Nodes)
	} else {
		settled := func(n *graph.Node) bool { return n.Orphan == "" && !n.Due && n.NotDue() == "" }
		c.unjudged = o.readings.unread(slices.DeleteFunc(slices.Clone(g.Nodes), settled))
	}
	c.gaps = slices.DeleteFunc(slices.Clone(g.Inventory.Gaps), func(gap graph.Gap) bool { return gap.Pending })
	c.gapLines, c.unread = graph.GapLines(c.gaps), report.Unread(g)
	if !o.partial {
		c.idleKeeps, c.unvetted = g.IdleKeeps(), g.Unvetted()
		for _, one := range o.clues {
			c.findings = append(c.findings, diagnose.Explain(g, one))
		}
	}
	c.arrange(sorted)
	return c
}

// billed is a resource's price, or zero if AWS is deleting it.
func billed(n *graph.Node) report.Price {
	if n.State == graph.Deleting {
		return report.Price{}
	}
	return report.PriceOf(n)
}

func (c *catalog) learn(n *graph.Node) {
	f := &c.facts[n.Index]
	f.id, f.standing, f.price, f.size = identOf(n.Key), report.StandingOf(n), billed(n), 1
	f.beneath = f.price.Monthly
	f.used = !n.Fixed && n.State == graph.Ready && len(n.Users()) > 0
	row := &c.facts[host(n).Index]
	row.flat = row.flat.Plus(billed(n))
	if len(n.Children) == 0 {
		return
	}
	subtree := graph.Subtree(n)
	f.price, f.beneath, f.size = report.PriceOfAll([]*graph.Node{n}), graph.Cost(subtree), int32(len(subtree))
	for _, child := range n.Children {
		c.facts[child.Index].parents = append(c.facts[child.Index].parents, int32(n.Index))
	}
}

// inOrder sorts the nodes. By cost, it compares the price that a row shows first, and then the subtree's.
func (c *catalog) inOrder() []*graph.Node {
	sorted := slices.Clone(c.Nodes)
	if c.order != graph.ByCost {
		graph.Sort(sorted, c.order)
		return sorted
	}
	graph.Sort(sorted, graph.ByName)
	slices.SortStableFunc(sorted, func(a, b *graph.Node) int {
		x, y := &c.facts[a.Index], &c.facts[b.Index]
		return cmp.Or(cmp.Compare(y.price.Monthly, x.price.Monthly), y.price.Unpriced-x.price.Unpriced, cmp.Compare(y.beneath, x.beneath))
	})
	return sorted
}

func (c *catalog) branches(children []graph.Child) []branch {
	all := make([]branch, len(children))
	for i, child := range children {
		all[i] = branch{child, c.facts[child.Index].id, int32(child.Index), len(child.Children) > 0, nil}
	}
	// Unless cost or age orders the rows, blockers come before parts and members.
	place := func(b branch) int {
		unranked := c.order == graph.ByName || c.order == graph.ByCost && c.facts[b.index].price.Free()
		if unranked && b.Edge != nil && b.Edge.Relation != graph.Blocks {
			return len(c.rank) + int(c.rank[b.index])
		}
		return int(c.rank[b.index])
	}
	slices.SortFunc(all, func(a, b branch) int { return cmp.Compare(place(a), place(b)) })
	c.foldRuns(all)
	return all
}

// roots makes branches of the nodes at the top of a group.
func (c *catalog) roots(nodes []*graph.Node) []branch {
	children := make([]graph.Child, len(nodes))
	for i, n := range nodes {
		children[i].Node = n
	}
	return c.branches(children)
}

// distances returns, for each node, 1 for a target, 2 for a target's parent, and so on. It is 0 if no target is beneath the node.
func (c *catalog) distances(targets []int32) []int32 {
	steps := make([]int32, len(c.facts))
	for _, i := range targets {
		steps[i] = 1
	}
	for queue := slices.Clip(targets); len(queue) > 0; queue = queue[1:] {
		for _, parent := range c.facts[queue[0]].parents {
			if steps[parent] == 0 {
				steps[parent] = steps[queue[0]] + 1
				queue = append(queue, parent)
			}
		}
	}
	return steps
}

// placesIn returns each resource's index in a newer graph, or -1 if it has gone.
func (c *catalog) placesIn(newer *graph.Graph) []int32 {
	places := make([]int32, len(c.Nodes))
	for i, n := range c.Nodes {
		places[i] = -1
		if later := newer.Node(n.Key); later != nil {
			places[i] = int32(later.Index)
		}
	}
	return places
}

// pending reports whether a resource is unknown only because the scan has not ended.
func (c *catalog) pending(n *graph.Node) bool { return c.partial && n.State == graph.Unknown }

// regions lists the scanned regions of all accounts.
func (c *catalog) regions() []string {
	var all []string
	for _, a := range c.Inventory.Accounts {
		all = append(all, a.Regions...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func accountName(a graph.Account) string { return strings.TrimSpace(a.Alias + " " + a.ID) }
