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
	g.spread(func(n *Node) bool { return n.Going }, func(outer, inner *Node, _ *Edge) bool {
		lives := func(w *Node) bool { return !w.Going && outer.Kind == w.Kind }
		if inner.Going || inner.MustPrecede(outer) || inner.HasWholeThat(lives) {
			return false
		}
		inner.Going = true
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
		for inner, e := range queue[i].PartsAndMembers() {
			if step(queue[i], inner, e) {
				queue = append(queue, inner)
			}
		}
	}
}

func (n *Node) HasWholeThat(is func(*Node) bool) bool {
	return slices.ContainsFunc(n.toWholes(), func(e *Edge) bool { return is(e.B) })
}

func (n *Node) state() State {
	if n.Going {
		return Deleting
	}
	if n.Kept != "" || n.ProtectedBy() != nil {
		return Protected
	}
	state := Ready
	if n.Fixed || n.Kind == Unsupported {
		state = Blocked
	}
	if n.WithUnreadTags() != nil {
		return Unknown
	}
	for _, inner := range n.WithContents() {
		if inner.Going {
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
	return slices.ContainsFunc(n.In, func(e *Edge) bool {
		return e.Blocking() && !e.A.Going && (n == outer && e.A.MustPrecede(n) || !e.A.Inside(outer))
	})
}

// ProtectedBy returns the resource, or the whole of it, that has AWS's deletion protection.
func (n *Node) ProtectedBy() *Node {
	return n.SelfOrWhole(func(n *Node) bool { return n.Protection != "" })
}

// WithUnreadTags returns the resource, the whole of it, or the user that relies on it, that might carry a keep tag.
func (n *Node) WithUnreadTags() *Node {
	return cmp.Or(n.SelfOrWhole(func(n *Node) bool { return n.TagsUnread != "" }), n.unreadUser)
}

func (n *Node) SelfOrWhole(is func(*Node) bool) *Node {
	for hops := 0; n != nil && hops < MaxDepth; n, hops = n.Whole(), hops+1 {
		if is(n) {
			return n
		}
	}
	return nil
}

// GapsWithin returns the failed listings that touch the resource or its parts.
func (n *Node) GapsWithin() []*Gap {
	var found []*Gap
	for _, inner := range n.WithContents() {
		for _, gap := range inner.Gaps {
			if !slices.Contains(found, gap) {
				found = append(found, gap)
			}
		}
	}
	return found
}
