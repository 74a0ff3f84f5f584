package graph

import "slices"

// Serves reports whether the resource serves requests or runs work, and so can be the head of an app.
func (n *Node) Serves() bool { return (n.Info.Live || n.Info.Serves) && !n.Going }

// Apps is the tree turned over. An app is a resource that serves or runs. Beneath each resource are its parts and members, the
// resources that only it uses, and those that only point at it, such as its schedule.
type Apps struct {
	Heads []*Node
	above []*Node // by Node.Index
}

// Apps finds the apps. No resource is in two, so their costs add up.
func (g *Graph) Apps() Apps {
	s := g.FindSoleUse(UseRules{Sweep: true})
	apps := Apps{above: make([]*Node, len(g.Nodes))}
	for i, n := range g.Nodes {
		if s.unit[i] != int32(i) {
			apps.above[i] = n.outer()
		} else if s.above[i] != top {
			apps.above[i] = g.Nodes[s.above[i]]
		}
	}
	// A function that only a schedule starts is an app, and not a detail of the schedule.
	for i, n := range g.Nodes {
		if n.Serves() && s.unit[i] == int32(i) && !apps.beneathAnApp(n) {
			apps.Heads = append(apps.Heads, n)
		}
	}
	for _, n := range apps.Heads {
		apps.above[n.Index] = nil
	}
	for i, n := range g.Nodes {
		if apps.above[i] == nil && !n.Serves() && n.Kept == "" {
			apps.above[i] = apps.pointedAtBy(n)
		}
	}
	return apps
}

// Above returns the resource that n is directly beneath, or nil.
func (a Apps) Above(n *Node) *Node { return a.above[n.Index] }

// HeadOf returns the head of the resource's app, or nil if it is in none.
func (a Apps) HeadOf(n *Node) *Node {
	for a.above[n.Index] != nil {
		n = a.above[n.Index]
	}
	if !n.Serves() {
		return nil
	}
	return n
}

func (a Apps) beneathAnApp(n *Node) bool {
	for up := a.above[n.Index]; up != nil; up = a.above[up.Index] {
		if up.Serves() {
			return true
		}
	}
	return false
}

// pointedAtBy returns what a schedule, a rule, an alarm or a DNS record points at, if all its targets are in one app. Otherwise it
// returns nil.
func (a Apps) pointedAtBy(n *Node) *Node {
	links := slices.Clip(n.Out)
	for part, e := range n.PartsAndMembers() {
		if e.Sweep == SweepB { // a rule is of no use without its targets, but a bucket is without its notifications
			links = append(links, part.Out...)
		}
	}
	var target *Node
	for _, e := range links {
		switch {
		case e.Sweep != SweepA:
		case a.HeadOf(e.B) == nil, target != nil && a.HeadOf(target) != a.HeadOf(e.B):
			return nil
		case target == nil:
			target = e.B
		}
	}
	return target
}
