package recovery

import (
	"slices"

	"unsnarl/graph"
)

// Guard is a resource that limits access to another: a sign-in rule, a web ACL, a deny policy, a network ACL.
type Guard struct {
	*graph.Node
	Link *graph.Link // to the protected resource
}

// Guards indexes guards by the protected resource's id, ARN and aliases. Names are the key since that resource may be in no journal.
type Guards map[string][]Guard

func GuardsAmong(nodes []*graph.Node) Guards {
	all := Guards{}
	for _, n := range nodes {
		for i := range n.Links {
			link := &n.Links[i]
			if link.Protects == "" {
				continue
			}
			names := []string{link.To.ID}
			for _, protected := range n.Graph.Names[link.To.ID] {
				names = slices.Concat(names, []string{protected.ID, protected.ARN}, protected.Aliases)
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				all[name] = append(all[name], Guard{n, link})
			}
		}
	}
	return all
}

// Of returns the guards that an undo must restore before n goes into service: the guards of n's parents and of the resources that n
// is placed in, and n's own guards if n can be restored out of service (Kind.Closes).
func (all Guards) Of(n *graph.Node) []Guard {
	var found []Guard
	take := func(kind, name string, before func(Guard) bool) {
		for _, g := range all[name] {
			if g.Link.To.Kind == kind && g.Region == n.Region && g.Node != n && before(g) && !slices.Contains(found, g) {
				found = append(found, g)
			}
		}
	}
	if n.Info.Closes {
		take(n.Kind, n.ID, func(Guard) bool { return true })
	}
	for part, hops := n, 0; part != nil && hops < graph.MaxDepth && len(all) > 0; part, hops = part.Whole(), hops+1 {
		for _, link := range part.Links {
			// If the linked resource can be restored out of service, it waits for its own guards, and n need not.
			sitsIn := part == n && link.Relation == graph.Blocks && !link.Loose && !link.Boundary && !n.Graph.Kind(link.To.Kind).Closes
			launchesIn := part == n && link.Relation == graph.Uses && !link.Mention && n.Graph.Kind(link.To.Kind).Placement
			if !link.Reverse && (link.Relation == graph.PartOf || sitsIn || launchesIn) {
				take(link.To.Kind, link.To.ID, func(g Guard) bool { return g.goesBefore(part) })
			}
		}
	}
	return found
}

// goesBefore reports whether the guard must be restored before a part of the same parent. Between two guards, only Rank decides.
func (g Guard) goesBefore(part *graph.Node) bool {
	if g.Kind == part.Kind && g.Rank > 0 {
		return g.Rank < part.Rank
	}
	return !slices.ContainsFunc(part.Links, func(link graph.Link) bool { return link.Protects != "" && link.To == g.Link.To })
}

func (g Guard) Phrase() string { return g.Title() + ", which " + g.Link.Protects }

// RemadeIn reports whether someone has since given the protected resource an equivalent guard.
func (g Guard) RemadeIn(now Guards) bool {
	return slices.ContainsFunc(now[g.Link.To.ID], func(other Guard) bool {
		// The same id means the deleted guard, which AWS lists for a moment longer. A new guard would have a new id.
		if other.Key == g.Key && !KeepsID(g.Node) && !g.Info.Attachment {
			return false
		}
		return other.Kind == g.Kind && other.Region == g.Region && other.Rank == g.Rank && other.Link.Protects == g.Link.Protects &&
			!other.Going
	})
}

// GuardReplaced reports whether n is a ranked guard, such as a listener rule, whose rank an equivalent guard has since taken.
func GuardReplaced(n *graph.Node, now Guards) bool {
	for i := range n.Links {
		if n.Rank > 0 && n.Links[i].Protects != "" && (Guard{n, &n.Links[i]}).RemadeIn(now) {
			return true
		}
	}
	return false
}
