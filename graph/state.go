package graph

import (
	"cmp"
	"slices"
)

// State says whether a resource can be deleted now.
type State string

const (
	Ready     State = "ready"
	Blocked   State = "blocked"
	Deleting  State = "deleting"
	Protected State = "protected"
	Unknown   State = "unknown"
)

func (g *Graph) markStates() {
	// What goes with something that is on its way out is on its way out too.
	g.spread(func(n *Node) bool { return n.deleting }, func(outer, inner *Node, _ *Edge) bool {
		lives := func(w *Node) bool { return !w.deleting && outer.Kind == w.Kind }
		if inner.deleting || inner.precedes(outer) || inner.hasWholeThat(lives) {
			return false
		}
		inner.deleting = true
		return true
	})
	for _, n := range g.Nodes {
		n.State = n.state()
	}
}

// spread visits, from the nodes that start accepts, all that goes with them
// for as long as step says that it changed something.
func (g *Graph) spread(start func(*Node) bool, step func(outer, inner *Node, e *Edge) bool) {
	var queue []*Node
	for _, n := range g.Nodes {
		if start(n) {
			queue = append(queue, n)
		}
	}
	for i := 0; i < len(queue); i++ {
		for inner, e := range queue[i].below() {
			if step(queue[i], inner, e) {
				queue = append(queue, inner)
			}
		}
	}
}

func (n *Node) hasWholeThat(is func(*Node) bool) bool {
	return slices.ContainsFunc(n.toWholes(), func(e *Edge) bool { return is(e.B) })
}

func (n *Node) state() State {
	if n.deleting {
		return Deleting
	}
	if n.Kept != "" || n.protectedBy() != nil {
		return Protected
	}
	state := Ready
	if n.Fixed || n.Kind == Unsupported {
		state = Blocked
	}
	if n.tagsUnread() != nil {
		return Unknown
	}
	for _, inner := range n.contents() {
		if inner.deleting {
			continue
		}
		if len(inner.Gaps) > 0 || inner.Unread != "" || inner.TagsUnread != "" {
			return Unknown
		}
		if state == Ready && (len(inner.Holders) > 0 || inner.Kept != "" || inner.blockedWithin(n)) {
			state = Blocked
		}
	}
	return state
}

func (n *Node) blockedWithin(outer *Node) bool {
	return slices.ContainsFunc(n.in, func(e *Edge) bool {
		return e.blocking() && !e.A.deleting && (n == outer && e.A.precedes(n) || !e.A.inside(outer))
	})
}

// protectedBy returns the resource, or the whole of it, that has AWS's deletion protection.
func (n *Node) protectedBy() *Node {
	return n.selfOrWhole(func(n *Node) bool { return n.Protection != "" })
}

// tagsUnread returns the resource, the whole of it, or the user that relies on it, that might carry a keep tag.
func (n *Node) tagsUnread() *Node {
	return cmp.Or(n.selfOrWhole(func(n *Node) bool { return n.TagsUnread != "" }), n.unreadUser)
}

func (n *Node) selfOrWhole(is func(*Node) bool) *Node {
	for hops := 0; n != nil && hops < maxDepth; n, hops = n.Whole(), hops+1 {
		if is(n) {
			return n
		}
	}
	return nil
}

// GapsWithin returns the failed listings that touch the resource or its parts.
func (n *Node) GapsWithin() []*Gap {
	var found []*Gap
	for _, inner := range n.contents() {
		for _, gap := range inner.Gaps {
			if !slices.Contains(found, gap) {
				found = append(found, gap)
			}
		}
	}
	return found
}
