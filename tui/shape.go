package tui

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

// shape says which resources are beneath which. The Apps view has one of its own, and all other views share the blockers'.
type shape struct {
	beneath [][]branch // by node index, as are the others
	parents [][]int32
	price   []report.Price // what a row shows
}

// branch is a resource at one place in the tree. It copies the fields that flattening needs, to stay in the processor's cache.
type branch struct {
	graph.Child // with no edge at the top of a group
	id          ident
	index       int32
	forks       bool   // it has children
	within      *group // the row that it is folded into, if any
}

// newShape lays out a tree, given each resource's children and the price of its row.
func (c *catalog) newShape(children func(*graph.Node) []graph.Child, price []report.Price) shape {
	s := shape{beneath: make([][]branch, len(c.Nodes)), parents: make([][]int32, len(c.Nodes)), price: price}
	forks := func(n *graph.Node) bool { return len(children(n)) > 0 }
	for i, n := range c.Nodes {
		for _, child := range children(n) {
			s.parents[child.Index] = append(s.parents[child.Index], int32(i))
		}
		s.beneath[i] = c.branches(children(n), forks, price)
	}
	return s
}

func (c *catalog) blockerShape() shape {
	price := make([]report.Price, len(c.Nodes))
	for i := range price {
		price[i] = c.facts[i].price
	}
	return c.newShape(func(n *graph.Node) []graph.Child { return n.Children }, price)
}

// branches orders some sibling rows, and folds those that are alike.
func (c *catalog) branches(children []graph.Child, forks func(*graph.Node) bool, price []report.Price) []branch {
	if len(children) == 0 {
		return nil
	}
	all := make([]branch, len(children))
	for i, child := range children {
		all[i] = branch{child, c.facts[child.Index].id, int32(child.Index), forks(child.Node), nil}
	}
	// Unless cost or age orders the rows, blockers come before parts and members.
	place := func(b branch) int {
		unranked := c.order == graph.ByName || c.order == graph.ByCost && price[b.index].Free()
		if unranked && b.Edge != nil && b.Edge.Relation != graph.Blocks {
			return len(c.rank) + int(c.rank[b.index])
		}
		return int(c.rank[b.index])
	}
	slices.SortFunc(all, func(a, b branch) int {
		if c.order == graph.ByCost && price[a.index].Monthly != price[b.index].Monthly {
			return cmp.Compare(price[b.index].Monthly, price[a.index].Monthly)
		}
		return cmp.Compare(place(a), place(b))
	})
	all = c.foldFamilies(all, price)
	c.foldRuns(all, price)
	return all
}

// roots makes branches of the nodes at the top of a group.
func (c *catalog) roots(nodes []*graph.Node) []branch { return c.rootsIn(&c.blockers, nodes) }

func (c *catalog) rootsIn(s *shape, nodes []*graph.Node) []branch {
	children := make([]graph.Child, len(nodes))
	for i, n := range nodes {
		children[i].Node = n
	}
	return c.branches(children, func(n *graph.Node) bool { return len(s.beneath[n.Index]) > 0 }, s.price)
}

// distances returns, for each node, 1 for a target, 2 for a target's parent, and so on. It is 0 if no target is beneath the node.
func (s *shape) distances(targets []int32) []int32 {
	steps := make([]int32, len(s.parents))
	for _, i := range targets {
		steps[i] = 1
	}
	for queue := slices.Clip(targets); len(queue) > 0; queue = queue[1:] {
		for _, parent := range s.parents[queue[0]] {
			if steps[parent] == 0 {
				steps[parent] = steps[queue[0]] + 1
				queue = append(queue, parent)
			}
		}
	}
	return steps
}

// shape returns the shape of the view on the screen.
func (t *tree) shape() *shape {
	if t.view == appsView {
		return &t.apps.shape
	}
	return &t.blockers
}
