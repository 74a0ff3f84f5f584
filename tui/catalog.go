package tui

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/bill"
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
	facts      []fact // by node index
	blockers   shape  // beneath each resource, what must be deleted first
	apps       apps
	views      [viewCount]*group
	statements []*bill.Statement
	findings   []diagnose.Finding
	listed     query.Selected // the rows of the selection's list, if it has one
	listErr    error
	gaps       []graph.Gap // excludes pending listings
	gapLines   []string
	unread     []string // lines on unread resources and blind spots
	idleKeeps  []string
	skipped    []string          // lines on the states of other accounts
	unjudged   []*graph.Resource // resources whose verdict needs metrics that are not read yet
	unmeasured int               // how many resources have metrics that are not read, any of which could turn out to be a suspect
	unvetted   []*graph.Node
	rank       []int32 // each node's place in the order
}

// outline is what a catalog is made from, besides its graph.
type outline struct {
	order     graph.Order
	grouping  grouping
	readings  readings
	judgeAll  bool // read the metrics of everything, and not only of orphans
	partial   bool // the scan is still running
	selection query.Selection
	log       *clue.Log
}

// fact is what a row says about a resource.
type fact struct {
	id       ident
	standing report.Standing
	price    report.Price  // with its parts, its members and what is attached to it
	flat     report.Price  // of its row in the Table
	apart    []*graph.Node // what price includes and flat does not
	beneath  float64       // the cost of its subtree
	size     int32         // the size of its subtree
	used     bool
	backup   *graph.Node // one of its snapshots, images or backups, if it has any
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
	c.blockers, c.apps = c.blockerShape(), c.findApps()
	c.unjudged, c.unmeasured = c.toMeasure()
	c.gaps = slices.DeleteFunc(slices.Clone(g.Inventory.Gaps), func(gap graph.Gap) bool { return gap.Pending })
	c.gapLines, c.unread = graph.GapLines(c.gaps), report.Unread(g)
	if !o.partial {
		c.idleKeeps, c.skipped, c.unvetted = g.IdleKeeps(), g.SkippedStates(), g.Unvetted()
		if o.log != nil {
			c.findings = diagnose.Read(g, nil, o.log.Clues)
		}
	}
	c.statements = bill.Reconcile(g)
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
	if source := n.SourceNode(); source != nil && hasFamily(n) && c.facts[source.Index].backup == nil {
		c.facts[source.Index].backup = n
	}
	row := &c.facts[host(n).Index]
	row.flat = row.flat.Plus(billed(n))
	if len(n.Children) > 0 || slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return e.Attaches }) {
		f.price = report.Price{}
		for _, other := range graph.WithBelongings([]*graph.Node{n}) {
			f.price = f.price.Plus(billed(other))
			if host(other) != n && !billed(other).Free() {
				f.apart = append(f.apart, other)
			}
		}
	}
	if len(n.Children) > 0 {
		subtree := graph.Subtree(n)
		f.beneath, f.size = graph.Cost(subtree), int32(len(subtree))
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

// priceOfMatch is what a filter's match adds to its group's total: the price of its row, less any other match's.
func (c *catalog) priceOfMatch(index int32, v view, matches func(*graph.Node) bool) report.Price {
	price := c.facts[index].flat
	for _, other := range c.facts[index].apart {
		if v != tableView && !matches(host(other)) {
			price = price.Plus(billed(other))
		}
	}
	return price
}

// dearest returns the most costly few of some nodes, without sorting them all. It leaves out those that are free.
func (c *catalog) dearest(nodes []*graph.Node, few int) []*graph.Node {
	var found []*graph.Node
	for _, n := range nodes {
		price := c.facts[n.Index].price
		place := len(found)
		for place > 0 && c.facts[found[place-1].Index].price.Monthly < price.Monthly {
			place--
		}
		if place < few && !price.Free() {
			found = slices.Insert(found, place, n)
			found = found[:min(len(found), few)]
		}
	}
	return found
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
