package graph

import (
	"cmp"
	"maps"
	"slices"

	"unsnarl/graph/tags"
)

// Contacts groups resources by contact, the largest group first.
func (g *Graph) Contacts() []TagGroup {
	members := map[string][]*Node{}
	for _, n := range g.Nodes {
		if n.Contact != "" {
			members[n.Contact] = append(members[n.Contact], n)
		}
	}
	var groups []TagGroup
	for name, nodes := range members {
		groups = append(groups, TagGroup{"contact", name, nodes})
	}
	slices.SortFunc(groups, largestFirst)
	return groups
}

// UsualContact takes a contact in its tags.Squeeze form, and returns its commonest spelling, or "".
func (g *Graph) UsualContact(squeezed string) string { return g.contacts[squeezed] }

// findContacts replaces each spelling of a team with the commonest. A part or member with no contact inherits one,
// and the rest is guessed.
func (g *Graph) findContacts() {
	counts := map[string]int{}
	for _, n := range g.Nodes {
		counts[n.Contact]++
	}
	delete(counts, "")
	if len(counts) == 0 {
		return
	}
	g.contacts = map[string]string{}
	usual := map[string]string{}
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		squeezed := cmp.Or(tags.Squeeze(name), name)
		g.contacts[squeezed] = cmp.Or(g.contacts[squeezed], name)
		usual[name] = g.contacts[squeezed]
	}
	for _, n := range g.Nodes {
		n.Contact = usual[n.Contact]
	}
	g.spread(func(n *Node) bool { return n.Contact != "" }, func(outer, inner *Node, _ *Edge) bool {
		// A zone's records may belong to other teams than the zone does.
		if inner.Contact != "" || outer.Info.Container {
			return false
		}
		inner.Contact, inner.contactVia = outer.Contact, outer
		return true
	})
	if slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Contact == "" }) {
		g.guessContacts()
	}
}
