package graph

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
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
				ignored := e.Relation == PartOf || e.A.Going || e.A.Info.Severable && !e.Weak || s.Sweep && e.A.Info.Watches
				if !ignored && s.unit[e.A.Index] != s.unit[n.Index] {
					found = append(found, e)
				}
			}
		}
	}
	return found
}

// usersOf returns the units that use or name a unit. It returns nil if the unit can be beneath no other.
func (s *SoleUse) usersOf(n *Node) []int32 {
	links := s.linksTo(n)
	// To be named is a reason to stay, and never a reason to go.
	if !slices.ContainsFunc(links, func(e *Edge) bool { return !e.Weak }) || s.whyApart(n, links) != "" {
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
	if s.Doubt != nil {
		return s.Doubt(n)
	}
	return ""
}

// standsAlone says why the resource has a purpose of its own, whatever uses it, or returns "".
func (n *Node) standsAlone() string {
	switch {
	case n.Kept != "":
		return n.Kept
	case n.Going:
		return "AWS is deleting it"
	case n.Shared:
		return "it is tagged as shared"
	case n.Default:
		return "AWS made it for the account"
	case n.Retained():
		return "its stack is told to retain it"
	case n.FinalSnapshot():
		return "it is a final snapshot"
	case n.TagsUnread != "":
		return "its tags could not be read, so it may be kept"
	case len(n.Guests) > 0:
		return n.GuestsPhrase()
	case len(n.Holders) > 0:
		return text.Clean(n.Holders[0].Reason)
	case slices.ContainsFunc(n.Trusts, notAService):
		return "people or other systems may assume it"
	}
	return text.Clean(cmp.Or(n.SharedOrBreaks(), n.Starts, n.Working))
}

func notAService(principal string) bool {
	return strings.HasPrefix(principal, "arn:") || !strings.Contains(principal, ".amazonaws.com")
}

// whyForeign says how a used resource is someone else's than the user at the start of the link, or returns "".
func (e *Edge) whyForeign(used *Node) string {
	user := e.A
	switch {
	case user.Account != used.Account:
		return user.Title() + " uses it from another account"
	case e.Weak:
		return ""
	case used.Info.Backup && !e.Attaches:
		return "it is a backup"
	case used.Info == user.Info && used.Data != "":
		return "it holds data of its own, and " + user.Title() + " may be only a copy"
	case used.Whole() != nil:
		return "it is part of " + used.Whole().Title()
	case used.Contact != "" && user.Contact != "" && used.Contact != user.Contact:
		return "its contact is " + used.Contact + ", and that of " + user.Title() + " is " + user.Contact
	}
	for _, c := range used.Claims {
		if c.Evidence != Probable && !c.Owner.Minor() && user.ClaimBy(c.Owner) == nil {
			return "it belongs to " + c.Owner.Title() + ", and " + user.Title() + " does not"
		}
	}
	managed := func(n *Node) bool { return tags.Tool(n.Tags) != "" }
	if managed(used) && user.SelfOrWhole(managed) == nil {
		return tags.Tool(used.Tags)
	}
	return ""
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
		if !e.Weak {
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
		return cmp.Or(s.whyApart(n, links), "what was chosen only names it")
	case !slices.ContainsFunc(others, func(e *Edge) bool { return !e.Weak }):
		return others[0].Sentence()
	}
	return "it is also used by " + Titles(Actors(OnePerActor(others)))
}

// UnseenUse says how the resource could have a user that the scan did not see, or returns "".
// Its own metrics do not count: they could not tell one user from another.
func (n *Node) UnseenUse() string {
	for _, inner := range n.WithContents() {
		if inner != n && (inner.Fixed || inner.Info.Attachment) {
			continue
		}
		if len(inner.Gaps) > 0 {
			return "its other users are unknown: " + inner.Gaps[0].String()
		}
		blind := slices.DeleteFunc(slices.Clone(inner.Blind), func(spot *Gap) bool { return spot.Kind == metricsSource })
		if why := cmp.Or(BlindLine(AddBlindSpots(nil, blind)), inner.unreadUse(), inner.vettingDoubt()); why != "" {
			return text.Clean(why)
		}
	}
	return ""
}
