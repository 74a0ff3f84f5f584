package graph

import "cmp"

// Needs returns the links to all that the resource or its contents use or block, one for each resource. It is the reverse of Users
// and Blockers.
func (n *Node) Needs() []*Edge {
	return n.linksOut(func(inner *Node) []*Edge { return inner.Out })
}

// NamesOthers returns the weak links from the resource or its contents, as from a role to the table that its policy names.
// It is the reverse of Mentions.
func (n *Node) NamesOthers() []*Edge {
	return n.linksOut(func(inner *Node) []*Edge {
		var found []*Edge
		for i := range inner.Links {
			link := &inner.Links[i]
			if link.Weak && !link.Reverse {
				inner.eachEnd(link, func(other *Node) { found = append(found, &Edge{Link: link, A: inner, B: other}) })
			}
		}
		return found
	})
}

// linksOut gathers the links that leave the resource and its contents. It prefers a link of the resource's own to one of a part's.
func (n *Node) linksOut(of func(inner *Node) []*Edge) []*Edge {
	var found []*Edge
	seen := map[*Node]bool{}
	for _, inner := range n.WithContents() {
		for _, e := range of(inner) {
			needs := e.Relation == Uses || e.Relation == Blocks
			if needs && !e.B.Going && !seen[e.Target()] && !e.B.Inside(n) && !n.Inside(e.B) {
				seen[e.Target()] = true
				found = append(found, e)
			}
		}
	}
	return found
}

// Target is the resource that the link leads to, as the operator knows it: B, or the parent of a fixed part or an attachment.
func (e *Edge) Target() *Node {
	if e.B.Info.Attachment {
		return cmp.Or(e.B.Whole(), e.B)
	}
	return cmp.Or(e.B.GoesWith(), e.B)
}

// Attached returns the resources that are billed separately, but belong with this one: an instance's volumes, an image's snapshots.
func (n *Node) Attached() []*Node {
	var found []*Node
	var seen NodeSet
	for _, inner := range n.WithContents() {
		for _, e := range inner.Out {
			if e.Attaches && !e.B.Inside(n) && seen.Add(e.B) {
				found = append(found, e.B)
			}
		}
	}
	return found
}

// WithBelongings returns some resources with their parts, their members and what is attached to those, each once.
func WithBelongings(nodes []*Node) []*Node {
	all := make([]*Node, 0, len(nodes))
	var seen NodeSet
	add := func(n *Node) {
		if seen.Add(n) {
			all = append(all, n)
		}
	}
	for _, n := range nodes {
		add(n)
	}
	for i := 0; i < len(all); i++ {
		for inner := range all[i].PartsAndMembers() {
			add(inner)
		}
		for _, e := range all[i].Out {
			if e.Attaches {
				add(e.B)
			}
		}
	}
	return all
}
