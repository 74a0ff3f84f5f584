package graph

import (
	"cmp"
	"slices"
)

// SoleUse answers "what does only this use?", for --with-used and for the Apps view.
//
// It works on units. A unit is a resource with its parts and members, so what a listener uses, its load balancer uses.
// A unit is beneath another if every chain of users that leads to it passes through that other.
type SoleUse struct {
	*Graph
	unit  []int32 // by Node.Index
	above []int32 // by unit. A unit has the index of its outermost resource, and the chosen resources share one further unit
	UseRules
}

// UseRules says which question a SoleUse answers.
type UseRules struct {
	Chosen []*Node // they count as one user
	// Sweep means that an alarm is no user of what it watches, since it will be swept.
	Sweep bool
	// Doubt, if set, gives a further reason to leave a resource out.
	Doubt func(*Node) string
}

// FindSoleUse works out which unit is beneath which.
func (g *Graph) FindSoleUse(rules UseRules) *SoleUse {
	s := &SoleUse{Graph: g, UseRules: rules}
	s.findUnits()
	users, open := make([][]int32, len(g.Nodes)+1), make([]bool, len(g.Nodes)+1)
	open[s.chosenUnit()] = true
	for i, n := range g.Nodes {
		if s.unit[i] == int32(i) && n.Info.Supports {
			users[i] = s.usersOf(n)
		}
		open[i] = users[i] == nil
	}
	s.above = dominators(users, open, func(unit int) bool { return g.Nodes[unit].Serves() })
	return s
}

func (s *SoleUse) chosenUnit() int32 { return int32(len(s.Nodes)) }

func (s *SoleUse) findUnits() {
	const unset = -1
	s.unit = slices.Repeat([]int32{unset}, len(s.Nodes))
	for _, n := range s.Chosen {
		s.unit[n.Index] = s.chosenUnit()
	}
	var find func(n *Node) int32
	find = func(n *Node) int32 {
		if s.unit[n.Index] == unset {
			s.unit[n.Index] = int32(n.Index) // this ends a loop of parents
			if outer := n.outer(); outer != nil {
				s.unit[n.Index] = find(outer)
			}
		}
		return s.unit[n.Index]
	}
	for _, n := range s.Nodes {
		find(n)
	}
}

// outer returns the resource's parent, or else its manager. A zone does not count, since its records serve many apps.
func (n *Node) outer() *Node {
	for up := range n.WholesAndManagers() {
		if !up.Info.Container {
			return up
		}
	}
	return nil
}

// linksTo returns the links, weak ones too, that reach a unit from outside it.
// It leaves out a rule that only names a security group, and the like, since a plan removes those without a consent.
func (s *SoleUse) linksTo(n *Node) []*Edge {
	var found []*Edge
	for _, inner := range n.WithContents() {
		for _, edges := range [][]*Edge{inner.In, inner.NamedIn} {
			for _, e := range edges {
				swept := s.Sweep && e.A.Info.Watches && e.Sweep == SweepA
				ignored := e.Relation == PartOf || e.A.Going || e.A.Info.Severable && !e.Weak || swept
				if !ignored && s.unit[e.A.Index] != s.unit[n.Index] {
					found = append(found, e)
				}
			}
		}
	}
	return found
}

// takes reports whether B may be there for A. To be named or pointed at is a reason to stay, and never a reason to go:
// a table is not there for its alarm, nor a function for the topic that it listens to.
func (e *Edge) takes() bool { return !e.Weak && !e.pointsAt() }

// pointsAt is true of a link by which A delivers to B or watches it, and false if A reads from B.
func (l *Link) pointsAt() bool { return l.Sweep == SweepA && !l.Consumes }

// deliversTo names a resource that a unit passes messages on to, as a topic does to a subscriber, unless that is one of its users.
func (s *SoleUse) deliversTo(n *Node, links []*Edge) string {
	for _, inner := range n.WithContents() {
		for _, e := range inner.Out {
			isUser := func(use *Edge) bool { return s.unit[use.A.Index] == s.unit[e.B.Index] }
			if e.pointsAt() && !e.B.Inside(n) && !slices.ContainsFunc(links, isUser) {
				return "it delivers to " + e.Target().Title()
			}
		}
	}
	return ""
}

// usersOf returns the units that use or name a unit. It returns nil if the unit can be beneath no other.
func (s *SoleUse) usersOf(n *Node) []int32 {
	links := s.linksTo(n)
	if !slices.ContainsFunc(links, (*Edge).takes) || s.whyApart(n, links) != "" {
		return nil
	}
	users := make([]int32, len(links))
	for i, e := range links {
		users[i] = s.unit[e.A.Index]
	}
	return slices.Compact(users)
}

// whyApart says why a unit does not belong to its users, even if it has only one. It returns "" if it does.
func (s *SoleUse) whyApart(n *Node, links []*Edge) string {
	for _, inner := range n.WithContents() {
		if why := inner.standsAlone(); why != "" && (inner == n || inner.Kept != "" || !inner.Fixed) {
			return why
		}
	}
	for _, e := range links {
		if why := e.whyForeign(n); why != "" {
			return why
		}
	}
	why := s.deliversTo(n, links)
	if why == "" && s.Doubt != nil {
		return s.Doubt(n)
	}
	return why
}

// beneath reports whether one unit is another, or is beneath it.
func (s *SoleUse) beneath(unit, other int32) bool {
	for unit != top && unit != other {
		unit = s.above[unit]
	}
	return unit == other
}

// OnlyUsed returns the resources that only the chosen ones use, and that only those use in turn. It omits their parts and members.
func (s *SoleUse) OnlyUsed() []*Node {
	return s.NodesThat(func(n *Node) bool { return s.beneath(int32(n.Index), s.chosenUnit()) })
}

// Users returns the resources that use a result of OnlyUsed.
func (s *SoleUse) Users(n *Node) []*Node {
	var users []*Node
	for _, e := range s.linksTo(n) {
		if e.takes() {
			users = append(users, cmp.Or(e.Actor().SelfOrWhole(func(n *Node) bool { return !n.Info.Attachment }), e.A))
		}
	}
	slices.SortFunc(users, ByIndex)
	return slices.Compact(users)
}

// WhyStays says why a resource that the chosen ones use is not among OnlyUsed.
func (s *SoleUse) WhyStays(n *Node) string {
	if outer := n.outer(); outer != nil {
		return "it belongs to " + outer.Title()
	}
	if !n.Info.Supports {
		return "it has a purpose of its own"
	}
	links := s.linksTo(n)
	others := slices.DeleteFunc(slices.Clone(links), func(e *Edge) bool { return s.beneath(s.unit[e.A.Index], s.chosenUnit()) })
	switch {
	case n.Kept != "" || len(others) == 0:
		return cmp.Or(s.whyApart(n, links), "what was chosen only names it, or points at it")
	case !slices.ContainsFunc(others, func(e *Edge) bool { return !e.Weak }):
		return others[0].Sentence()
	}
	return "it is also used by " + Titles(Actors(OnePerActor(others)))
}
