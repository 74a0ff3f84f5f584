package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/clue"
)

// Graph is an inventory with its links resolved and its states worked out. It
// is never changed once built, so any number of goroutines may read it.
type Graph struct {
	Inventory Inventory
	Settings  Settings
	Nodes     []*Node  // in key order
	Owners    []*Owner // in name order

	sharers []string // owners that are named only on shared resources
	kinds   map[string]*Kind
	names   map[string][]*Node // by id, ARN and alias
	gaps    gapIndex
}

// Settings is what the operator brings to a scan.
type Settings struct {
	Keep  []KeepRule
	State *Terraform
}

// Terraform is a state file and the name to show it by.
type Terraform struct {
	Name string
	clue.State
}

// Node is a resource in its graph.
type Node struct {
	*Resource
	Info  *Kind
	Index int // its place in Graph.Nodes
	State State

	Kept    string // why no consent reaches it
	Gaps    []*Gap // the listings that could hide a blocker or user of it
	Shared  bool
	Claims  []Claim
	Orphan  string // the reason, if it is one
	New     bool   // created in the last hour
	Address string // in the Terraform state

	Children []Child // what is beneath it

	in, out  []*Edge
	deleting bool
	dangling string
	unsure   bool // what it points at may be hidden by a gap
	guessed  bool // an orphan only by a likely claim
}

// Edge is a resolved link: A blocks, is part of, manages or uses B.
type Edge struct {
	*Link
	A, B *Node
}

// Build resolves an inventory.
func Build(inv Inventory, settings Settings) *Graph {
	g := &Graph{Inventory: inv, Settings: settings, kinds: map[string]*Kind{}}
	for i := range inv.Kinds {
		g.kinds[inv.Kinds[i].Name] = &inv.Kinds[i]
	}
	g.addNodes()
	g.gaps = indexGaps(g)
	for _, n := range g.Nodes {
		n.Gaps = g.gaps.touching(n.Key)
		// A stack can manage any kind, but says so in a tag.
		if gap := g.gaps.of(n.Account, n.Region, kindStack); gap != nil && n.Tags[stackIDTag] != "" {
			n.Gaps = append(slices.Clip(n.Gaps), gap)
		}
	}
	for _, n := range g.Nodes {
		g.resolve(n)
	}
	g.markKept()
	g.markStates()
	g.addChildren()
	g.findOwners()
	g.findOrphans()
	return g
}

// Update builds the graph again with some resources replaced and others removed.
func (g *Graph) Update(fresh []*Resource, gone []Key) *Graph {
	return Build(g.Inventory.Update(fresh, gone), g.Settings)
}

// Kind describes a kind by name. One that the inventory does not know gets plain defaults.
func (g *Graph) Kind(name string) *Kind {
	if k := g.kinds[name]; k != nil {
		return k
	}
	return &Kind{Name: name, Noun: name, Verb: "delete"}
}

// Node finds a resource, or returns nil.
func (g *Graph) Node(key Key) *Node {
	for _, n := range g.names[key.ID] {
		if n.Key == key {
			return n
		}
	}
	return nil
}

func (g *Graph) addNodes() {
	sorted := slices.Clone(g.Inventory.Resources)
	slices.SortFunc(sorted, func(a, b *Resource) int { return a.Compare(b.Key) })
	sorted = slices.CompactFunc(sorted, func(a, b *Resource) bool { return a.Key == b.Key })
	nodes := make([]Node, len(sorted))
	g.Nodes = make([]*Node, len(sorted))
	g.names = make(map[string][]*Node, 2*len(sorted))
	for i, r := range sorted {
		n := &nodes[i]
		*n = Node{Resource: r, Info: g.Kind(r.Kind), Index: i, deleting: r.Deleting}
		g.Nodes[i] = n
		g.name(n, r.ID)
		g.name(n, r.ARN)
		for _, alias := range r.Aliases {
			g.name(n, alias)
		}
	}
}

func (g *Graph) name(n *Node, name string) {
	if known := g.names[name]; name != "" && (len(known) == 0 || known[len(known)-1] != n) {
		g.names[name] = append(known, n)
	}
}

func (g *Graph) resolve(n *Node) {
	whole, lost := false, false
	for i := range n.Links {
		link := &n.Links[i]
		found := false
		for _, other := range g.names[link.To.ID] {
			if other != n && link.To.matches(n, other) {
				found = true
				if !link.IfData || other.Data != "" {
					join(link, n, other)
				}
			}
		}
		whole = whole || found && link.Relation == PartOf && !link.Reverse
		if !found {
			lost = g.missing(n, link) || lost
		}
	}
	// A service's interface stays attached for a while after its owner has gone.
	if lost && !whole && n.Fixed && n.Linger > 0 && n.Locked == "" && len(n.Gaps) == 0 {
		n.deleting = true
	}
}

func (ref Ref) matches(from, to *Node) bool {
	switch {
	case to.Account != from.Account, ref.Kind != "" && ref.Kind != to.Kind:
		return false
	case ref.Region != "":
		return ref.Region == to.Region
	}
	return to.Region == from.Region || to.Region == Global || from.Region == Global || strings.HasPrefix(ref.ID, "arn:")
}

func join(link *Link, a, b *Node) {
	if link.Reverse {
		a, b = b, a
	}
	// Both ends may declare the same link.
	known := a.out
	if len(b.in) < len(known) {
		known = b.in
	}
	if slices.ContainsFunc(known, func(e *Edge) bool {
		return e.A == a && e.B == b && e.Relation == link.Relation && e.Loose == link.Loose
	}) {
		return
	}
	e := &Edge{Link: link, A: a, B: b}
	a.out, b.in = append(a.out, e), append(b.in, e)
}

// missing handles a link whose other end was not found, and reports whether
// that end is the resource's whole and is known to be gone.
func (g *Graph) missing(n *Node, link *Link) bool {
	region := link.To.Region
	if region == "" {
		region = n.Region
	}
	gap := g.gaps.of(n.Account, region, link.To.Kind)
	above := link.Reverse != (link.Relation == PartOf)
	// A manager would take along a member whose data and keep tag nobody has seen.
	takes := link.Relation == Manages && !link.Reverse
	switch {
	case gap != nil && (above || takes) && !slices.Contains(n.Gaps, gap):
		n.Gaps = append(slices.Clip(n.Gaps), gap)
	case link.Dangling != "":
		n.dangling = link.Dangling
		n.unsure = n.unsure || gap != nil || !g.scanned(n.Account, region)
	}
	return gap == nil && above && link.Relation == PartOf
}

func (g *Graph) scanned(account, region string) bool {
	return region == Global || slices.Contains(g.Inventory.Account(account).Regions, region)
}
