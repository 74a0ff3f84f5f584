package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/names"
)

// resolve turns a resource's links into edges, and handles the links whose other end is not in the scan.
func (g *Graph) resolve(n *Node, departed departures) {
	var lost []*Link
	hasWhole := false
	n.Out = slices.Grow(n.Out, len(n.Links))
	for i := range n.Links {
		link := &n.Links[i]
		found := n.follow(link)
		toWhole := link.Relation == PartOf && !link.Reverse
		hasWhole = hasWhole || found && toWhole
		if found || link.Weak {
			continue
		}
		g.missing(n, link)
		if link.Firm && len(n.Gaps) == 0 && !departed.left(n, []*Link{link}) {
			g.holdFromOutOfSight(n, link)
		}
		if toWhole {
			lost = append(lost, link)
		}
	}
	if hasWhole || len(lost) == 0 || !n.lingers() || n.Locked != "" || len(n.Gaps) > 0 || n.Going {
		return
	}
	// A service's interface remains attached for a while after its parent is deleted. It looks the same when the parent exists
	// but was not scanned, so it counts as Going only if the parent is known to have been deleted.
	n.Going = departed.left(n, lost)
	n.WholeNotFound = !n.Going
}

// holdFromOutOfSight records as a Holder a blocker that the resource's description names, and that the scan did not find.
func (g *Graph) holdFromOutOfSight(n *Node, link *Link) {
	holder := g.Kind(link.To.Kind).Noun + " " + link.To.ID
	reason := fillIn(link.Why, holder, "it") + ", which was not found"
	out := WayOut{Advice: "if that was deleted just now, wait; otherwise scan the account that has it", Wait: 5 * time.Minute}
	held := *n.Resource
	held.Holders = append(slices.Clip(held.Holders), Holder{ID: link.To.ID, Kind: link.To.Kind, Reason: reason, WayOut: out})
	n.Resource = &held
}

// lingers reports whether the resource can outlast its parent, until AWS removes it by itself.
func (n *Node) lingers() bool { return n.Fixed && n.Linger > 0 }

// follow adds an edge to each resource that a link names, and reports whether there was any.
func (n *Node) follow(link *Link) bool {
	found := false
	n.eachEnd(link, func(other *Node) {
		found = true
		if !link.IfData || other.Data != "" {
			join(link, n, other)
		}
	})
	return found
}

// eachEnd visits the resources that one of n's links names.
func (n *Node) eachEnd(link *Link, visit func(other *Node)) {
	for _, other := range n.Graph.named(link.To.Kind, link.To.ID) {
		if other != n && link.To.Matches(n, other) && (other.Account == n.Account || link.crosses(n, other)) {
			visit(other)
		}
	}
}

// Matches reports whether to has the kind and region that the ref, declared by from, asks for. It does not compare ids.
func (ref Ref) Matches(from, to *Node) bool {
	switch {
	case ref.Kind != "" && ref.Kind != to.Kind:
		return false
	case ref.Region != "":
		return ref.Region == to.Region
	}
	return to.Region == from.Region || to.Region == Global || from.Region == Global || strings.HasPrefix(ref.ID, "arn:")
}

// crosses reports whether a link may reach into another account. That takes a globally unique name, such as an ARN.
func (link *Link) crosses(from, to *Node) bool {
	if link.Relation != Blocks && link.Relation != Uses || !names.IsUnique(link.To.ID) {
		return false
	}
	// A shared resource is listed in both accounts. Only the original, not the locked copy, blocks resources in the original's account.
	copied := from.Key
	copied.Account = to.Account
	return from.Locked == "" || from.Graph.Node(copied) == nil
}

func join(link *Link, a, b *Node) {
	if link.Reverse {
		a, b = b, a
	}
	if link.Weak {
		b.NamedIn = append(b.NamedIn, &Edge{Link: link, A: a, B: b})
		return
	}
	if link.Retained && link.Relation != Uses {
		// A retained member is not deleted with its manager. It only has to outlast the manager.
		changed := *link
		changed.Relation = Uses
		link = &changed
	}
	if a.Account != b.Account && !link.Boundary {
		// A plan is for one account, so a subtree must stop here.
		changed := *link
		changed.Boundary = true
		link = &changed
	}
	// Both ends may declare the same link.
	known := a.Out
	if len(b.In) < len(known) {
		known = b.In
	}
	i := slices.IndexFunc(known, func(e *Edge) bool {
		return e.A == a && e.B == b && e.Relation == link.Relation && e.Loose == link.Loose
	})
	switch {
	case i < 0:
		addEdge(&Edge{Link: link, A: a, B: b})
	case link.Retained, link.Setting, link.Sweep != "" && !known[i].Retained:
		known[i].Link = link // this declaration has more detail than the first
	}
}

// addEdge gives an edge to both its ends. It keeps the edges to parents first in Out, and those from managers first in In.
func addEdge(e *Edge) {
	a, b := e.A, e.B
	out, in := len(a.Out), len(b.In)
	// A subnet's users mostly declare the very same link. If they share one, a loop over them need not fetch thousands from memory.
	if in > 0 && *b.In[in-1].Link == *e.Link {
		e.Link = b.In[in-1].Link
	}
	switch e.Relation {
	case PartOf:
		out, a.whole = int(a.wholes), cmp.Or(a.whole, b)
		e.partOf = true
		a.wholes++
		b.parts++
	case Manages:
		in = int(b.managers)
		b.managers++
		a.members++
	}
	a.Out, b.In = slices.Insert(a.Out, out, e), slices.Insert(b.In, in, e)
}

func (n *Node) toWholes() []*Edge { return n.Out[:n.wholes] }

// FromManagers returns the links from the resource's managers. Unlike Managers, it includes those that AWS is deleting.
func (n *Node) FromManagers() []*Edge { return n.In[:n.managers] }

// missing handles a link whose other end was not found. That end is known not to exist only if its kind was fully listed.
func (g *Graph) missing(n *Node, link *Link) {
	above := link.Reverse != (link.Relation == PartOf) || link.Setting
	// Deleting the manager would also delete a member whose data and keep tag are unknown.
	takes := link.Relation == Manages && !link.Reverse && !link.Retained
	if !above && !takes && link.Dangling == "" {
		return
	}
	place := g.placeOf(n, link.To)
	gap, blind := g.GapFor(place), lookUp(g.coverage.blind, place)
	if takes {
		gap = g.FailedListing(place) // the member is known to exist, even if its kind is rare
	}
	switch {
	case !above && !takes:
	case gap != nil && !slices.Contains(n.Gaps, gap):
		n.Gaps = append(slices.Clip(n.Gaps), gap)
	case blind != nil && !slices.Contains(n.Blind, blind):
		n.Blind = append(slices.Clip(n.Blind), blind)
	}
	if link.Dangling != "" && n.dangling == nil && g.allAbsent(n) {
		n.dangling = link
	}
}

// allAbsent reports whether the scan fully listed the target kind of each of the resource's Dangling links.
func (g *Graph) allAbsent(n *Node) bool {
	return !slices.ContainsFunc(n.Links, func(link Link) bool {
		if link.Dangling == "" {
			return false
		}
		place := g.placeOf(n, link.To)
		return g.extentOf(place) != listedWhole || g.coverage.hasUnread[place]
	})
}

// placeOf returns the listing that would show the other end of a link.
func (g *Graph) placeOf(n *Node, to Ref) Key {
	place := Key{Account: n.Account, Region: cmp.Or(to.Region, n.Region), Kind: to.Kind}
	if place.Kind == "" {
		place.Kind = names.KindOf(to.ID)
	}
	arn, ok := names.ParseARN(to.ID)
	if ok {
		place.Account, place.Region = cmp.Or(arn.Account, place.Account), cmp.Or(arn.Region, place.Region)
	}
	if g.Kind(place.Kind).Global {
		place.Region = Global
	}
	return place
}

// departures indexes Settings.Departed by each name that a network interface may call its parent.
type departures map[Key]bool

func indexDeparted(items []Item) departures {
	d := departures{}
	for _, item := range items {
		key := item.Key
		d[key] = true
		// A load balancer's interfaces name it by the end of its ARN.
		_, tail, _ := strings.Cut(item.ARN, "/")
		for _, name := range []string{item.ARN, tail} {
			key.ID = name
			d[key] = name != ""
		}
	}
	return d
}

// left reports whether a part, or one of the parents that it names, is known to have been deleted.
func (d departures) left(part *Node, wholes []*Link) bool {
	return d[part.Key] || slices.ContainsFunc(wholes, func(link *Link) bool {
		return d[Key{Account: part.Account, Region: part.Region, Kind: link.To.Kind, ID: link.To.ID}]
	})
}
