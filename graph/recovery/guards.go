package recovery

import (
	"slices"

	"unsnarl/graph"
)

// Guard is a resource that keeps another closed: a sign-in rule, a web ACL, a deny, an emptied default group.
type Guard struct {
	*graph.Node
	Link *graph.Link // to what it protects
}

// Guards holds some guards by each name of what they protect. That may have stayed, and so be in no journal.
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

// Of returns the guards that must be back before a resource is in service: those of what it is part of or sits in, and if it
// can be made closed, its own.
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
			// What can be made closed is no danger to what only sits in it.
			sitsIn := part == n && link.Relation == graph.Blocks && !link.Loose && !link.Boundary && !n.Graph.Kind(link.To.Kind).Closes
			launchesIn := part == n && link.Relation == graph.Uses && !link.Mention && n.Graph.Kind(link.To.Kind).Placement
			if !link.Reverse && (link.Relation == graph.PartOf || sitsIn || launchesIn) {
				take(link.To.Kind, link.To.ID, func(g Guard) bool { return g.goesBefore(part) })
			}
		}
	}
	return found
}

// goesBefore settles the order among the parts of one whole. Two guards wait for each other only by their ranks.
func (g Guard) goesBefore(part *graph.Node) bool {
	if g.Kind == part.Kind && g.Rank > 0 {
		return g.Rank < part.Rank
	}
	return !slices.ContainsFunc(part.Links, func(link graph.Link) bool { return link.Protects != "" && link.To == g.Link.To })
}

func (g Guard) Phrase() string { return g.Title() + ", which " + g.Link.Protects }

// RemadeIn reports whether someone has since put a guard of the same sort in the same place.
func (g Guard) RemadeIn(now Guards) bool {
	return slices.ContainsFunc(now[g.Link.To.ID], func(other Guard) bool {
		// AWS goes on listing for a moment what it has deleted, and a new one would have another id.
		if other.Key == g.Key && !KeepsID(g.Node) && !g.Info.Attachment {
			return false
		}
		return other.Kind == g.Kind && other.Region == g.Region && other.Rank == g.Rank && other.Link.Protects == g.Link.Protects &&
			!other.Going
	})
}

// GuardReplaced reports whether a guard that has a place of its own has lost it to another of the same sort.
func GuardReplaced(n *graph.Node, now Guards) bool {
	for i := range n.Links {
		if n.Rank > 0 && n.Links[i].Protects != "" && (Guard{n, &n.Links[i]}).RemadeIn(now) {
			return true
		}
	}
	return false
}
