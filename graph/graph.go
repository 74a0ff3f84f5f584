package graph

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"unsnarl/graph/tags"
)

// Graph is an inventory with its links resolved and its states worked out. It never changes once built, so goroutines may share it.
type Graph struct {
	Inventory Inventory
	Settings  Settings
	Nodes     []*Node  // in key order
	Owners    []*Owner // in name order

	Sharers    []string // owners that are named only on shared resources
	kinds      map[string]*Kind
	stackKinds []string
	Names      map[string][]*Node // by id, ARN and alias
	contacts   map[string]string  // each contact's commonest spelling, by its tags.Squeeze form
	notDue     map[*Node]string
	keeper     KeepMatcher
	coverage   coverage
	tiedStates map[*StateFile]bool
}

// Settings is the input to Build that does not come from the scan.
type Settings struct {
	Keep  []KeepRule
	Keeps []Keep
	// States holds the files of --tfstate and --states.
	States []*StateFile
	// Departed holds resources and parts that were deleted, or are in a confirmed plan. An interface that outlasts one counts as Going.
	Departed []Item
	// MustVet makes an orphan only a suspect until it is vetted. It is unset for a snapshot, about which nothing more can be asked.
	MustVet bool
}

// Node is a resource with its resolved links, and all that Build concludes about it.
// The fields that most loops read come first, so that they share the processor's cache lines.
type Node struct {
	*Resource
	Info  *Kind
	Index int // its place in Graph.Nodes
	nesting

	Going          bool // AWS is deleting it, or it will disappear with a deleted parent
	Shared         bool // a cluster tags it "shared", so no tag claims it
	New            bool // created in the last hour
	Due            bool // parked, past its DeleteAfter, and still switched off and unused
	WholeNotFound  bool // a network interface that a service created, for a resource that was not found
	LikelyOrphan   bool // an orphan only because an owner that was guessed is dead
	ContactGuessed bool // its contact came by use or by origin, which is less sure than from a tag, a parent or a manager
	newest         bool // of its family
	unwanted       bool // nothing that is kept, live or in use needs it, but for what names it directly
	awaitsVetting  bool // see MayBeOrphan
	notFinal       bool // Build has found that it is no final snapshot
	noController   bool // Build has found that its tags name no Kubernetes object

	In, Out []*Edge
	NamedIn []*Edge // weak links to it, which are in neither In nor Out
	Graph   *Graph

	Kept    string // why it must not be deleted, whatever the consents
	State   State
	Gaps    []*Gap // failed listings that could hide a blocker or user of it
	Blind   []*Gap // blind spots that could hide one
	Claims  []Claim
	Orphan  string // why it is an orphan; empty if it is not
	Suspect string // why it looks abandoned, if there is a doubt
	Basis   Basis  // the evidence that makes it an orphan or a suspect
	Contact string // whom to ask about it, from its tags or through a link
	Address string // in a state that --tfstate chose
	Ties    []Tie  // to the states that manage or name it, the closest first

	DeleteAfter time.Time // the last day of its parking, if it is parked
	Children    []Child   // the rows beneath it in the tree

	// Monthly and Unpriced hide the resource's own, and differ from them only if it has a Pool.
	Monthly  float64
	Unpriced bool
	pool     []*Node // all the members of its pool, if it carries their price

	contactVia *Node // the neighbour that its contact came from, if its own tags name none
	dangling   *Link // a link whose other end is known not to exist
	unreadUser *Node // a resource that relies on this attachment, and whose tags could not be read
}

// nesting counts a node's PartOf and Manages edges. With that, a walk up or down need not read the edges of a subnet's 50,000 users.
type nesting struct {
	whole            *Node // its first parent
	wholes, managers int32 // these edges lead Out and In
	parts, members   int32
}

// Edge is a resolved link: A blocks, is part of, manages or uses B.
type Edge struct {
	*Link
	A, B *Node

	partOf bool // it is in Node.In and has that relation; this saves a walk through parts from reading each Link
}

// Build resolves an inventory's links, and works out each resource's state, owners and orphan verdict.
func Build(inv Inventory, settings Settings) *Graph {
	g := &Graph{Inventory: inv, Settings: settings, kinds: make(map[string]*Kind, len(inv.Kinds))}
	for _, k := range inv.Kinds {
		g.addKind(k)
	}
	g.addNodes()
	g.coverage = newCoverage(g)
	departed := indexDeparted(settings.Departed)
	g.keeper = NewKeepMatcher(settings, inv.Taken)
	said := make([]ownerTags, len(g.Nodes))
	var parked []*Node
	// Everything that reads a resource's tags and links shares this loop, because fetching them from memory is most of the cost.
	for i, n := range g.Nodes {
		g.markGaps(n)
		g.resolve(n, departed)
		n.Kept, n.Contact, n.DeleteAfter = g.keeper.Why(n.Resource), tags.Contact(n.Tags), n.ParkedUntil()
		object, _ := tags.Controller(n.Tags)
		n.notFinal, n.noController = !n.FinalSnapshot(), object == ""
		if n.Parked() {
			parked = append(parked, n)
		}
		said[i] = ownerTagsOf(n)
	}
	g.spreadKeeps()
	g.markStates()
	g.sharePrices()
	g.markDue(parked)
	g.addChildren()
	g.tieStates()
	g.findOwners(said)
	g.findContacts()
	g.findOrphans()
	return g
}

// Update builds the graph again with some resources replaced and others removed. With no change, it returns g itself.
func (g *Graph) Update(fresh []*Resource, gone []Key) *Graph {
	if len(fresh)+len(gone) == 0 {
		return g
	}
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

// Kind looks up a kind by name. An unknown name gets plain defaults.
func (g *Graph) Kind(name string) *Kind {
	if k := g.kinds[name]; k != nil {
		return k
	}
	return &Kind{Name: name, Noun: name, Verb: "delete"}
}

func (g *Graph) HasKind(name string) bool { return g.kinds[name] != nil }

func (g *Graph) addKind(k Kind) {
	g.kinds[k.Name] = &k
	if k.Stack {
		g.stackKinds = append(g.stackKinds, k.Name)
	}
}

// Node finds a resource, or returns nil.
func (g *Graph) Node(key Key) *Node {
	for _, n := range g.named(key.Kind, key.ID) {
		if n.Key == key {
			return n
		}
	}
	return nil
}

// named returns the resources that have a name. It may leave out those that are not of the kind, unless that is empty.
func (g *Graph) named(kind, name string) []*Node {
	namesakes := g.Names[name]
	if len(namesakes) < 2 || kind == "" {
		return namesakes
	}
	// Thousands of a task definition's revisions may each link to a repository that has their family's name.
	return ofKind(namesakes, kind)
}

// ofKind returns those of some nodes that are of a kind. The nodes must be in key order.
func ofKind(nodes []*Node, kind string) []*Node {
	start := sort.Search(len(nodes), func(i int) bool { return nodes[i].Info.Name >= kind })
	count := sort.Search(len(nodes)-start, func(i int) bool { return nodes[start+i].Info.Name > kind })
	return nodes[start : start+count]
}

func (g *Graph) addNodes() {
	sorted := inKeyOrder(g.Inventory.Resources)
	nodes := make([]Node, len(sorted))
	g.Nodes = make([]*Node, len(sorted))
	g.Names = make(map[string][]*Node, 2*len(sorted))
	ownRates := ratesOf(g.Inventory)
	var kind *Kind
	for i, r := range sorted {
		if kind == nil || kind.Name != r.Kind {
			if g.kinds[r.Kind] == nil {
				g.addKind(*g.Kind(r.Kind))
			}
			kind = g.kinds[r.Kind]
		}
		n := &nodes[i]
		r = ownRates.applied(r)
		n.Resource, n.Info, n.Index, n.Graph = r, kind, i, g
		n.Going, n.Monthly, n.Unpriced = r.Deleting, r.Monthly, r.Unpriced
		g.Nodes[i] = n
		g.name(n, r.ID)
		g.name(n, r.ARN)
		for _, alias := range r.Aliases {
			g.name(n, alias)
		}
	}
}

// inKeyOrder sorts resources, and drops duplicates.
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
		// Most names mean one node, and slicing Nodes saves an allocation.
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

// NodesOf returns the nodes for some keys, in key order. It skips duplicates, and keys that are not in the graph.
func (g *Graph) NodesOf(keys []Key) []*Node {
	found := make([]*Node, 0, len(keys))
	next := 0 // a large selection comes in key order, so the node after the last is the likeliest
	for _, key := range keys {
		if next < len(g.Nodes) && g.Nodes[next].Key == key {
			found, next = append(found, g.Nodes[next]), next+1
		} else if n := g.Node(key); n != nil {
			found, next = append(found, n), n.Index+1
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
