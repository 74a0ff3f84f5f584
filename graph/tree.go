package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/text"
)

// Child is a resource beneath another in the tree: a blocker, a part or a member.
type Child struct {
	*Node
	Edge *Edge // why it is there; A is the interface or task, if the child blocks through one
}

// Through returns the part through which the child blocks, such as a load balancer's interface in a subnet, or nil.
func (c Child) Through() *Node {
	if c.Edge.Relation == Blocks && c.Edge.A != c.Node {
		return c.Edge.A
	}
	return nil
}

// ThroughLabel names the part that Through returns. An interface's id says what it is, and any other part needs its noun.
func (c Child) ThroughLabel() string {
	if part := c.Through(); !part.Info.Interface {
		return part.Title()
	}
	return text.Clean(c.Through().ID)
}

func (g *Graph) addChildren() {
	at := make([]*Node, len(g.Nodes)) // the parent that each node was last added to
	for _, n := range g.Nodes {
		add := func(child *Node, e *Edge) {
			if child != n && at[child.Index] != n {
				at[child.Index] = n
				n.Children = append(n.Children, Child{child, e})
			}
		}
		for inner, e := range n.PartsAndMembers() {
			add(inner, e)
		}
		// Add links through an interface first, because their sentences have more detail.
		for _, through := range []bool{true, false} {
			for _, e := range n.In {
				if e.Relation == Blocks && e.A.Fixed == through && at[e.A.Index] != n {
					e.A.deletableAncestors(n, MaxDepth, func(actor *Node) { add(actor, e) })
				}
			}
		}
	}
}

// Removers returns what to delete so that a link stops blocking: A, or the parents or the manager that A goes with.
func (e *Edge) Removers() []*Node {
	var found []*Node
	e.A.deletableAncestors(e.B, MaxDepth, func(n *Node) { found = append(found, n) })
	return found
}

// deletableAncestors finds what to delete so that n stops blocking held: n, its parents if n is fixed, or its manager.
func (n *Node) deletableAncestors(held *Node, depth int, found func(*Node)) {
	lifted := false
	for up, e := range n.WholesAndManagers() {
		if depth == 0 || e.Relation == PartOf && !n.Fixed || e.Relation == Manages && e.Boundary {
			continue
		}
		lifted = true
		if !held.Inside(up) {
			up.deletableAncestors(held, depth-1, found)
		}
	}
	if !lifted {
		found(n)
	}
}

// Subtree returns the nodes and everything beneath them, each once. Like a plan, it stops at a Boundary blocker.
func Subtree(roots ...*Node) []*Node {
	return walk(roots, func(c Child) bool { return c.Edge.Relation != Blocks || !c.Edge.Boundary })
}

func walk(roots []*Node, follow func(Child) bool) []*Node {
	var all []*Node
	var seen NodeSet
	visit := func(n *Node) {
		if seen.Add(n) {
			all = append(all, n)
		}
	}
	for _, n := range roots {
		visit(n)
	}
	for i := 0; i < len(all); i++ {
		for _, c := range all[i].Children {
			if follow(c) {
				visit(c.Node)
			}
		}
	}
	return all
}

// Tops picks the roots of a tree that shows all the members.
func (g *Graph) Tops(members []*Node) []*Node {
	beneath := &NodeSet{}
	var stack []*Node
	cover := func(n *Node) {
		for stack = append(stack, n); len(stack) > 0; {
			n, stack = stack[len(stack)-1], stack[:len(stack)-1]
			for _, c := range n.Children {
				if beneath.Add(c.Node) {
					stack = append(stack, c.Node)
				}
			}
		}
	}
	for _, n := range members {
		cover(n)
	}
	var tops []*Node
	for _, n := range members {
		if !beneath.Has(n) || n.Info.Landmark {
			tops = append(tops, n)
		}
	}
	// Members in a cycle are all beneath each other, so one of them must become a root.
	beneath = NewNodeSet(tops)
	for _, n := range tops {
		cover(n)
	}
	for _, n := range members {
		if beneath.Add(n) {
			tops = append(tops, n)
			cover(n)
		}
	}
	return tops
}

// Cost adds up monthly estimates, except for resources that AWS is already deleting.
func Cost(nodes []*Node) float64 {
	sum := 0.0
	for _, n := range nodes {
		if !n.Going {
			sum += n.Monthly
		}
	}
	return sum
}

// SubtreeCost is the monthly estimate of the resource and all beneath it.
func (n *Node) SubtreeCost() float64 {
	if len(n.Children) == 0 && !n.Going {
		return n.Monthly
	}
	return Cost(Subtree(n))
}

// Order is a way to sort rows.
type Order string

const (
	ByName Order = "name" // by kind, then name
	ByCost Order = "cost" // the costliest subtree first
	ByAge  Order = "age"  // the oldest first, unknown ages last
)

var Orders = []Order{ByName, ByCost, ByAge}

func Sort(nodes []*Node, order Order) {
	type ranked struct {
		rank float64
		*Node
	}
	all := make([]ranked, len(nodes))
	for i, n := range nodes {
		all[i].Node = n
		switch {
		case order == ByCost:
			all[i].rank = -n.SubtreeCost()
		case order == ByAge && !n.Created.IsZero():
			all[i].rank = -1 / float64(max(1, n.Created.Unix()))
		case order == ByName && n.Info.Landmark:
			all[i].rank = -1
		case order == ByName && n.Fixed:
			all[i].rank = 1
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		switch {
		case a.rank != b.rank:
			return cmp.Compare(a.rank, b.rank)
		case a.Info != b.Info && a.Kind != b.Kind:
			return cmp.Compare(a.Kind, b.Kind)
		}
		return cmp.Or(text.CompareNatural(a.Name, b.Name), cmp.Compare(a.Index, b.Index))
	})
	for i, r := range all {
		nodes[i] = r.Node
	}
}

func Keys(nodes []*Node) []Key {
	keys := make([]Key, len(nodes))
	for i, n := range nodes {
		keys[i] = n.Key
	}
	return keys
}
