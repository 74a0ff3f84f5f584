package graph

import (
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/clue"
	"unsnarl/graph/tags"
)

// Graph is an inventory with its links resolved and its states worked out. It
// is never changed once built, so any number of goroutines may read it.
type Graph struct {
	Inventory Inventory
	Settings  Settings
	Nodes     []*Node  // in key order
	Owners    []*Owner // in name order

	Sharers    []string // owners that are named only on shared resources
	kinds      map[string]*Kind
	stackKinds []string
	Names      map[string][]*Node // by id, ARN and alias
	contacts   map[string]string  // the usual spelling of each contact, by its squeezed name
	notDue     map[*Node]string
	coverage   coverage
}

// Settings is what the operator brings to a scan.
type Settings struct {
	Keep  []KeepRule
	Keeps []Keep
	State *Terraform
	// Departed holds what was seen to go, or was due to in a confirmed plan, with its parts.
	// An interface that outlasts one of these is on its way out.
	Departed []Item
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
	Blind   []*Gap // the blind spots that could
	Claims  []Claim
	Orphan  string // the reason, if it is one
	Suspect string // the reason, if it only looks abandoned
	Contact string // whom to ask about it, from its tags
	Address string // in the Terraform state

	DeleteAfter time.Time // the last day of its parking, if it is parked
	Due         bool      // parked, past that day, and still off and quiet
	Shared      bool
	New         bool // created in the last hour

	Children []Child // what is beneath it

	Graph        *Graph
	In, Out      []*Edge
	NamedIn      []*Edge // weak links to it, which are in neither in nor out
	dangling     *Link   // a link whose other end is known not to exist
	unreadUser   *Node   // what relies on this attachment, and has tags that could not be read
	Basis        Basis   // what makes it an orphan or a suspect
	Going        bool
	Ownerless    bool // a service's interface whose owner was not found
	LikelyOrphan bool // an orphan only by a likely claim
}

// Edge is a resolved link: A blocks, is part of, manages or uses B.
type Edge struct {
	*Link
	A, B *Node
}

// Build resolves an inventory.
func Build(inv Inventory, settings Settings) *Graph {
	g := &Graph{Inventory: inv, Settings: settings, kinds: make(map[string]*Kind, len(inv.Kinds))}
	for _, k := range inv.Kinds {
		g.addKind(k)
	}
	g.addNodes()
	g.coverage = newCoverage(g)
	departed := indexDeparted(settings.Departed)
	keeper := NewKeepMatcher(settings, inv.Taken)
	said := make([][]tags.Owner, len(g.Nodes))
	var parked []*Node
	// All that reads a resource's tags and links is done in one visit: fetching them from memory is most of the cost.
	for i, n := range g.Nodes {
		g.markGaps(n)
		g.resolve(n, departed)
		n.Kept, n.Contact, n.DeleteAfter = keeper.Why(n.Resource), tags.Contact(n.Tags), n.ParkedUntil()
		if n.Parked() {
			parked = append(parked, n)
		}
		said[i] = ownerTags(n)
	}
	g.spreadKeeps()
	g.markStates()
	g.markDue(parked)
	g.addChildren()
	g.findOwners(said)
	g.unifyContacts()
	g.findOrphans()
	return g
}

// Update builds the graph again with some resources replaced and others removed.
func (g *Graph) Update(fresh []*Resource, gone []Key) *Graph {
	settings := g.Settings
	settings.Departed = slices.Clip(settings.Departed)
	for _, key := range gone {
		n := g.Node(key)
		if n == nil {
			continue
		}
		for part := range n.PartsAndMembers() {
			if part.lingers() {
				settings.Departed = append(settings.Departed, part.Item())
			}
		}
	}
	return Build(g.Inventory.Update(fresh, gone), settings)
}

// Kind describes a kind by name. One that the inventory does not know gets plain defaults.
func (g *Graph) Kind(name string) *Kind {
	if k := g.kinds[name]; k != nil {
		return k
	}
	return &Kind{Name: name, Noun: name, Verb: "delete"}
}

// HasKind reports whether the inventory knows a kind.
func (g *Graph) HasKind(name string) bool { return g.kinds[name] != nil }

func (g *Graph) addKind(k Kind) {
	g.kinds[k.Name] = &k
	if k.Stack {
		g.stackKinds = append(g.stackKinds, k.Name)
	}
}

// Node finds a resource, or returns nil.
func (g *Graph) Node(key Key) *Node {
	for _, n := range g.Names[key.ID] {
		if n.Key == key {
			return n
		}
	}
	return nil
}

func (g *Graph) addNodes() {
	sorted := inKeyOrder(g.Inventory.Resources)
	nodes := make([]Node, len(sorted))
	g.Nodes = make([]*Node, len(sorted))
	g.Names = make(map[string][]*Node, 2*len(sorted))
	for i, r := range sorted {
		if g.kinds[r.Kind] == nil {
			g.addKind(*g.Kind(r.Kind))
		}
		n := &nodes[i]
		*n = Node{Resource: r, Info: g.kinds[r.Kind], Index: i, Graph: g, Going: r.Deleting}
		g.Nodes[i] = n
		g.name(n, r.ID)
		g.name(n, r.ARN)
		for _, alias := range r.Aliases {
			g.name(n, alias)
		}
	}
}

// inKeyOrder sorts resources, and drops those that are there twice.
func inKeyOrder(resources []*Resource) []*Resource {
	type entry struct {
		id string // copied here, so that comparing two does not fetch the resources
		*Resource
	}
	byKind := map[string][]entry{}
	for _, r := range resources {
		byKind[r.Kind] = append(byKind[r.Kind], entry{r.ID, r})
	}
	sorted := make([]*Resource, 0, len(resources))
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		entries := byKind[kind]
		slices.SortFunc(entries, func(a, b entry) int {
			if order := strings.Compare(a.id, b.id); order != 0 {
				return order
			}
			return a.Compare(b.Key)
		})
		for i, e := range entries {
			if i == 0 || e.id != entries[i-1].id || e.Key != entries[i-1].Key {
				sorted = append(sorted, e.Resource)
			}
		}
	}
	return sorted
}

func (g *Graph) name(n *Node, name string) {
	switch known := g.Names[name]; {
	case name == "":
	case len(known) == 0:
		// Most names mean one node, and a slice of Nodes says so without an allocation.
		g.Names[name] = g.Nodes[n.Index : n.Index+1 : n.Index+1]
	case known[len(known)-1] != n:
		g.Names[name] = append(known, n)
	}
}

// Network returns the VPC that the resource is in, or nil.
func (n *Node) Network() *Node {
	for _, vpc := range n.Graph.Names[n.VPC] {
		if vpc.Info.Network && vpc.Account == n.Account && vpc.Region == n.Region {
			return vpc
		}
	}
	return nil
}

func ByIndex(a, b *Node) int { return a.Index - b.Index }

func (g *Graph) NodesOf(keys []Key) []*Node {
	found := make([]*Node, 0, len(keys))
	for _, key := range keys {
		if n := g.Node(key); n != nil {
			found = append(found, n)
		}
	}
	slices.SortFunc(found, ByIndex)
	return slices.Compact(found)
}

func (g *Graph) NodesThat(is func(*Node) bool) []*Node {
	found := []*Node{}
	for _, n := range g.Nodes {
		if is(n) {
			found = append(found, n)
		}
	}
	return found
}
