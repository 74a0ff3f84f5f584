package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/text"
)

// maker returns the resource whose restore brings n back: itself, or what it follows.
func (u *undoPlanner) maker(n *Node) *Node {
	for hops := 0; u.follows(n) != nil && hops < MaxDepth; hops++ {
		n = u.follows(n)
	}
	return n
}

// needs returns what the run deleted that a resource cannot exist without: its whole, and all that it blocked, also through an interface.
func (u *undoPlanner) needs(n *Node) []*Node {
	var found []*Node
	for _, inner := range n.WithContents() {
		if u.maker(inner) != n {
			continue
		}
		for _, e := range inner.Out {
			needed := u.maker(e.B)
			if e.essential() && needed != n && !needed.Info.Stack && !needed.Inside(n) && !slices.Contains(found, needed) {
				found = append(found, needed)
			}
		}
	}
	return found
}

// actionFor returns the first step that a resource needs, or "" for none.
func (u *undoPlanner) actionFor(n *Node) Action {
	switch {
	case u.outlooks[n] == isMended:
		return Mend
	case u.outlooks[n] != comesBack:
		return ""
	case u.pasts[n].action == Park:
		return Wake
	}
	return Restore
}

// undoOrder is the sequence of an undo.
type undoOrder struct {
	*undoPlanner
	*sequence
	closes map[*Node]bool // what is restored out of service
	named  map[*Node]bool // what another resource's description names
}

// order makes the steps. The nodes come in the reverse of the run's order, which holds wherever nothing below speaks against it.
func (u *undoPlanner) order(nodes []*Node) {
	o := undoOrder{u, newSequence(), map[*Node]bool{}, map[*Node]bool{}}
	for _, n := range nodes {
		o.addMoves(n)
	}
	for _, n := range nodes {
		o.addNeeds(n)
	}
	for _, n := range nodes {
		o.addGuards(n)
	}
	for _, n := range nodes {
		o.addPrincipals(n)
	}
	o.addRevisions(nodes)
	o.addLesserOrder(nodes)
	o.write(u.plan, func(m move) Step { return u.step(m, u.pasts[m.Node]) })
	for i, turn := range u.plan.Turns {
		u.steps = append(u.steps, o.undoStepFor(turn.Node, u.plan.Steps[i].Action))
	}
}

func (o undoOrder) first(n *Node) move { return move{n, o.actionFor(n)} }

func (o undoOrder) addMoves(n *Node) {
	p, restores := o.pasts[n], o.actionFor(n) == Restore
	if o.actionFor(n) != "" {
		o.add(o.first(n))
	}
	if !restores && !p.back {
		return
	}
	awaited := func(g guard) bool { return o.decide(g.Node) != isThere }
	waits := slices.ContainsFunc(o.guards.of(n), awaited) || len(o.principalsOf(n)) > 0
	o.closes[n] = p.closed || restores && p.made == nil && n.Info.Closes && waits
	if reason := o.whyUnguarded(n); o.closes[n] && reason != "" {
		o.plan.Held = append(o.plan.Held, Hold{Item: n.Item(), Reason: reason})
	} else if o.closes[n] {
		o.add(move{n, Open})
	}
	if p.parking != nil && n.Info.Parks {
		o.add(move{n, Wake})
	}
}

func (o undoOrder) addNeeds(n *Node) {
	if o.pasts[n].action == Park {
		for member, e := range n.PartsAndMembers() {
			if e.Relation == Manages {
				o.put(o.first(member), o.first(n), true)
			} else {
				o.put(o.first(n), o.first(member), false)
			}
		}
		return
	}
	// An attachment also waits for a mend, or a role would get its allows back without its inline denies.
	for _, needed := range o.needs(n) {
		// What only denies comes before even that, since the mend puts inline allows back too.
		if o.actionFor(needed) == Mend && n.Info.Attachment && n.Rank == FirstRank && needed == n.Whole() {
			o.put(o.first(n), o.first(needed), true)
			continue
		}
		o.put(o.first(needed), o.first(n), o.actionFor(needed) == Restore || n.Info.Attachment)
		// A scalable target would raise a parked service to its minimum, and a wake leaves alone what is running.
		o.put(move{needed, Wake}, o.first(n), false)
	}
	o.put(o.first(n), move{n, Open}, true)
	o.put(o.first(n), move{n, Wake}, true)
}

// addGuards keeps a resource out of service until all that protects it is back.
func (o undoOrder) addGuards(n *Node) {
	serves := o.first(n)
	if o.closes[n] {
		serves = move{n, Open}
	}
	for _, g := range o.guards.of(n) {
		if serves.action == Restore || serves.action == Open {
			o.put(o.first(o.maker(g.Node)), serves, true)
		}
	}
}

// principalsOf returns the roles and users that a resource's policy names, and that this undo makes again.
func (u *undoPlanner) principalsOf(n *Node) []*Node {
	var found []*Node
	for _, link := range n.Links {
		for _, other := range u.then.Names[link.To.ID] {
			if link.ByIdentity && other != n && other.Info.Principal && link.To.Matches(n, other) && u.actionFor(other) == Restore {
				found = append(found, other)
			}
		}
	}
	return found
}

// addPrincipals lets a policy wait for whom it names, since AWS refuses one that names a role which does not exist.
// Roles that trust each other are all made closed, and only then opened.
func (o undoOrder) addPrincipals(n *Node) {
	putsPolicy := o.first(n)
	if o.closes[n] {
		putsPolicy = move{n, Open}
	}
	for _, named := range o.principalsOf(n) {
		o.put(o.first(named), putsPolicy, true)
	}
}

// addRevisions restores a family's revisions from the oldest up. Each copy gets the next number, and the family's name means the last.
func (o undoOrder) addRevisions(nodes []*Node) {
	revisions := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n.ARN == "" || withoutRevision(n.ARN) == n.ARN })
	slices.SortFunc(revisions, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(withoutRevision(a.ARN), withoutRevision(b.ARN)), len(a.ARN)-len(b.ARN), cmp.Compare(a.ARN, b.ARN))
	})
	revisions = slices.DeleteFunc(revisions, func(n *Node) bool { return o.actionFor(n) != Restore })
	// From the newest down, since that spares each link a search of those before it.
	for i := len(revisions) - 1; i > 0; i-- {
		if withoutRevision(revisions[i-1].ARN) == withoutRevision(revisions[i].ARN) {
			o.before(revisions[i-1], revisions[i])
		}
	}
}

// before puts a resource ahead of another, as far as that can be: made, and in service.
func (o undoOrder) before(first, then *Node) {
	o.put(o.first(first), o.first(then), false)
	o.put(move{first, Open}, o.first(then), false)
}

// addLesserOrder puts first what a resource uses, then what its description names, since that must be known by its new id.
// Last comes what is attached to all that: a route needs its gateway attached, and a service its role's policies and a
// listener in front of its target group.
func (o undoOrder) addLesserOrder(nodes []*Node) {
	for _, n := range nodes {
		for _, e := range n.Out {
			if e.Relation == Uses || e.Relation == Blocks {
				o.before(o.maker(e.B), n)
			}
		}
	}
	names := o.namedBy()
	for _, n := range nodes {
		for _, other := range names(n) {
			o.named[other] = o.named[other] || o.maker(other) != n
			o.before(o.maker(other), n)
		}
	}
	for _, n := range nodes {
		for _, first := range slices.Clone(o.after[o.first(n)]) {
			used := slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.Relation == Uses && e.B == first.Node })
			for _, e := range first.In {
				attached := e.A.Info.Attachment && !e.A.Info.Severable || used && e.leadsTo()
				if attached && !n.Info.Attachment {
					o.before(e.A, n)
				}
			}
		}
	}
}

// namedBy returns a function that finds what else of the run a resource's description names.
func (u *undoPlanner) namedBy() func(*Node) []*Node {
	index := idIndex{}
	for name := range u.then.Names {
		index.add(name)
	}
	return func(n *Node) []*Node {
		var found []*Node
		index.each(string(n.Raw), func(id string, _ int) { found = append(found, u.then.Names[id]...) })
		return found
	}
}

func (u *undoPlanner) step(m move, p *past) Step {
	n := m.Node
	s := Step{Action: m.action, Item: n.Item(), Verb: string(m.action)}
	s.Data, s.Address = "", p.address
	if m.action == Wake && !n.Info.Parks {
		s.Verb = "untag"
	}
	if m.action == Restore || m.action == Check || m.action == Open && p.back {
		s.Lacks, s.Caveat, s.Strands = text.Clean(n.lacks()), text.Clean(n.Caveat), p.strands
	}
	if m.action == Restore {
		s.From, s.Monthly = p.snapshot, n.Monthly
		u.plan.Monthly += n.Monthly
	}
	return s
}

func (o undoOrder) undoStepFor(n *Node, action Action) undoStep {
	own := undoStep{past: o.pasts[n]}
	if action != Restore {
		return own
	}
	own.builds, own.closes, own.changes = n.Whole() != nil && o.outlooks[n.Whole()] == comesBack, o.closes[n], o.changes[n]
	for _, part := range n.WithContents() {
		made := part != n && o.maker(part) == n
		if made && (o.named[part] || n.Info.Network) || part.refilled() && part.Whole() == n {
			own.fixed = append(own.fixed, part.Resource)
		}
	}
	for _, e := range n.Out {
		if e.Relation == Uses && !e.Loose && !e.Mention && !e.Dispensable && o.outlooks[e.B] == staysOut {
			own.without = e.B.Title()
		}
	}
	return own
}
