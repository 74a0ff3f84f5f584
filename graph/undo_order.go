package graph

import (
	"cmp"
	"slices"
)

// maker returns the resource whose restore brings n back: itself, or what it follows.
func (u *undoPlanner) maker(n *Node) *Node {
	for hops := 0; u.follows(n) != nil && hops < maxDepth; hops++ {
		n = u.follows(n)
	}
	return n
}

// needs returns what the run deleted that a resource cannot exist without: its whole, and all that it blocked, also through an interface.
func (u *undoPlanner) needs(n *Node) []*Node {
	var found []*Node
	for _, inner := range n.contents() {
		if u.maker(inner) != n {
			continue
		}
		for _, e := range inner.out {
			needed := u.maker(e.B)
			if e.essential() && needed != n && !needed.Info.Traits.Stack && !needed.inside(n) && !slices.Contains(found, needed) {
				found = append(found, needed)
			}
		}
	}
	return found
}

// sequence is the order of the restores as it is worked out. It never holds a loop.
type sequence map[*Node][]*Node

// put makes first go before then, unless the opposite is settled already. It reports whether that added anything.
func (s sequence) put(first, then *Node) bool {
	_, restored := s[first]
	if !restored || slices.Contains(s[then], first) || s.reaches(first, then, map[*Node]bool{}) {
		return false
	}
	s[then] = append(s[then], first)
	return true
}

func (s sequence) reaches(from, to *Node, seen map[*Node]bool) bool {
	if from == to {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(s[from], func(next *Node) bool { return s.reaches(next, to, seen) })
}

// order makes the steps. The nodes come in the reverse of the run's order, which holds wherever nothing below speaks against it.
func (u *undoPlanner) order(nodes []*Node) {
	s := sequence{}
	for _, n := range nodes {
		s[n] = nil
	}
	hard := map[*Node]int{}
	for _, n := range nodes {
		for _, needed := range u.needs(n) {
			if u.pasts[n].action != Park && s.put(needed, n) {
				hard[n]++
			}
		}
	}
	named := u.addLesserOrder(s, nodes)
	at := map[*Node]int{}
	var place func(n *Node)
	place = func(n *Node) {
		_, placed := at[n]
		if placed {
			return
		}
		c := job{past: u.pasts[n], node: n, builds: n.Whole() != nil && u.verdict[n.Whole()] == comesBack}
		for i, first := range s[n] {
			place(first)
			if i < hard[n] {
				c.needs = append(c.needs, at[first])
			} else {
				c.likes = append(c.likes, at[first])
			}
		}
		for _, part := range n.contents() {
			made := part != n && u.maker(part) == n
			if made && (named[part] || n.Info.Traits.Network) || part.refilled() && part.Whole() == n {
				c.fixed = append(c.fixed, part.Resource)
			}
		}
		at[n] = len(u.plan.Steps)
		u.plan.Steps, u.plan.changes = append(u.plan.Steps, u.step(n)), append(u.plan.changes, c)
	}
	for _, n := range nodes {
		place(n)
	}
	u.plan.made = u.made
}

// addLesserOrder puts first what a resource uses, then what its description names, since that must be known by its new id.
// Last come the attachments of all that: a route needs its gateway attached, and a service its role's policies.
// It returns what is named.
func (u *undoPlanner) addLesserOrder(s sequence, nodes []*Node) map[*Node]bool {
	for _, n := range nodes {
		for _, e := range n.out {
			if e.Relation == Uses || e.Relation == Blocks {
				s.put(u.maker(e.B), n)
			}
		}
	}
	index := idIndex{}
	for name := range u.then.names {
		index.add(name)
	}
	named := map[*Node]bool{}
	for _, n := range nodes {
		index.each(string(n.Raw), func(id string, _ int) {
			for _, other := range u.then.names[id] {
				named[other] = named[other] || u.maker(other) != n
				s.put(u.maker(other), n)
			}
		})
	}
	for _, n := range nodes {
		for _, first := range slices.Clone(s[n]) {
			for _, e := range first.in {
				if !n.Info.Attachment && e.A.Info.Attachment && !e.A.Info.Severable {
					s.put(e.A, n)
				}
			}
		}
	}
	return named
}

func (u *undoPlanner) step(n *Node) Step {
	p := u.pasts[n]
	s := Step{Action: Wake, Item: n.item(), Verb: "wake"}
	s.Data = ""
	if p.action == Park {
		if !n.Info.Parks {
			s.Verb = "untag"
		}
		return s
	}
	s.Action, s.Verb = Restore, "restore"
	doubt, _ := u.cloud.Doubt(n.Resource)
	s.Lacks = cmp.Or(n.Lacks, doubt)
	if s.Lacks == "" && n.reversal(p.snapshot != "") == SettingsOnly {
		s.Lacks = cmp.Or(n.Data, "its contents")
	}
	s.From, s.Monthly = p.snapshot, n.Monthly
	u.plan.Monthly += n.Monthly
	return s
}
