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
	// If AWS is deleting a resource, it is also deleting the parts and members.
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

// spread walks down through parts and members from each node that start accepts. It descends further wherever step returns true.
func (g *Graph) spread(start func(*Node) bool, step func(outer, inner *Node, e *Edge) bool) {
	var queue []*Node
	for _, n := range g.Nodes {
		if n.parts+n.members > 0 && start(n) {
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

// ProtectedBy returns the resource or the parent that has AWS's deletion protection on, or nil.
func (n *Node) ProtectedBy() *Node {
	return n.SelfOrWhole(func(n *Node) bool { return n.Protection != "" })
}

// WithUnreadTags returns the resource, parent or user whose unread tags may include a keep tag that covers this resource, or nil.
func (n *Node) WithUnreadTags() *Node {
	return cmp.Or(n.SelfOrWhole(func(n *Node) bool { return n.TagsUnread != "" }), n.unreadUser)
}

// SelfOrWhole returns the first of the resource and its chain of parents that passes the test, or nil.
func (n *Node) SelfOrWhole(is func(*Node) bool) *Node {
	for hops := 0; n != nil && hops < MaxDepth; n, hops = n.Whole(), hops+1 {
		if is(n) {
			return n
		}
	}
	return nil
}

// GapsWithin returns the Gaps of the resource and its contents, each once.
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
