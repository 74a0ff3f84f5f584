package tui

import (
	"cmp"
	"hash/maphash"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// ident stands for a resource or a group in every graph. It is far cheaper to
// keep in a map than a key, which matters when 100,000 rows are marked at once.
type ident uint64

var identSeed = maphash.MakeSeed()

func identOf[T comparable](v T) ident { return ident(maphash.Comparable(identSeed, v)) }

// then names the path that continues with a child.
func (path ident) then(child ident) ident {
	mixed := (path<<7 | path>>57) * 0x9e3779b97f4a7c15
	return mixed ^ child
}

// catalog is a graph with all that the rows need worked out ahead, so that no
// key has to. It is made in a command and never changed.
type catalog struct {
	*graph.Graph
	outline
	facts    []fact // by node index
	views    [viewCount]*group
	findings []graph.Finding
	gaps     []graph.Gap // without those that are only pending
	rank     []int32     // each node's place in the order
}

// outline is what a catalog is made from, besides its graph.
type outline struct {
	order     graph.Order
	partial   bool // the scan is still running
	selection graph.Selection
	clues     []clue.Clue
}

// fact is what a row says about a resource.
type fact struct {
	id       ident
	branches []branch
	parents  []int32
	cost     float64 // of its subtree
	size     int32   // of its subtree
	blockers int32
	used     bool
}

// branch is a resource in one place in the tree. It repeats what flattening
// needs, so that a walk over all of them stays in the processor's cache.
type branch struct {
	graph.Child // with no edge at the top of a group
	id          ident
	index       int32
	forks       bool // it has children
}

func newCatalog(g *graph.Graph, o outline) *catalog {
	c := &catalog{Graph: g, outline: o, facts: make([]fact, len(g.Nodes)), rank: make([]int32, len(g.Nodes))}
	sorted := slices.Clone(g.Nodes)
	graph.Sort(sorted, o.order)
	for place, n := range sorted {
		c.rank[n.Index], c.facts[n.Index].id = int32(place), identOf(n.Key)
	}
	for i, n := range g.Nodes {
		f := &c.facts[i]
		f.branches = c.branches(n.Children)
		for _, child := range n.Children {
			c.facts[child.Index].parents = append(c.facts[child.Index].parents, int32(i))
		}
		if f.cost, f.size = n.SubtreeCost(), 1; len(n.Children) > 0 {
			f.size = int32(len(graph.Subtree(n)))
		}
		switch {
		case n.Fixed:
		case n.State == graph.Blocked:
			f.blockers = int32(len(n.Blockers()) + len(n.Outside()))
		case n.State == graph.Ready:
			f.used = len(n.Users()) > 0
		}
	}
	c.gaps = slices.DeleteFunc(slices.Clone(g.Inventory.Gaps), func(gap graph.Gap) bool { return gap.Pending })
	if !o.partial {
		for _, one := range o.clues {
			c.findings = append(c.findings, g.Diagnose(one))
		}
	}
	c.arrange()
	return c
}

func (c *catalog) branches(children []graph.Child) []branch {
	all := make([]branch, len(children))
	for i, child := range children {
		all[i] = branch{child, c.facts[child.Index].id, int32(child.Index), len(child.Children) > 0}
	}
	// By name, what is in the way comes before what merely goes along.
	place := func(b branch) int {
		if c.order == graph.ByName && b.Edge != nil && b.Edge.Relation != graph.Blocks {
			return len(c.rank) + int(c.rank[b.index])
		}
		return int(c.rank[b.index])
	}
	slices.SortFunc(all, func(a, b branch) int { return cmp.Compare(place(a), place(b)) })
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

// distances gives each node one more than the number of steps down to the
// nearest of the targets, or zero if none is beneath it.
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

// missingFrom returns the resources that a newer graph no longer has.
func (c *catalog) missingFrom(newer *graph.Graph) []ident {
	var gone []ident
	for i, n := range c.Nodes {
		if newer.Node(n.Key) == nil {
			gone = append(gone, c.facts[i].id)
		}
	}
	return gone
}

// pending reports whether a resource is unknown only because the scan has not ended.
func (c *catalog) pending(n *graph.Node) bool { return c.partial && n.State == graph.Unknown }

// regions lists those that were scanned, in any account.
func (c *catalog) regions() []string {
	var all []string
	for _, a := range c.Inventory.Accounts {
		all = append(all, a.Regions...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// itemOf is what the backend needs to look a resource up.
func itemOf(n *graph.Node) graph.Item {
	return graph.Item{Key: n.Key, Name: n.Name, Title: n.Title(), ARN: n.ARN, VPC: n.VPC, Created: n.Created}
}
