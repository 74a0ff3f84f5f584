package run

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

// maker returns the resource whose restore re-creates n: n itself, or a parent or manager.
func (u *undoPlanner) maker(n *graph.Node) *graph.Node {
	for hops := 0; u.follows(n) != nil && hops < graph.MaxDepth; hops++ {
		n = u.follows(n)
	}
	return n
}

// needs returns the deleted resources that n cannot exist without: its parent, and whatever n or its interfaces blocked.
func (u *undoPlanner) needs(n *graph.Node) []*graph.Node {
	var found []*graph.Node
	for _, inner := range n.WithContents() {
		if u.maker(inner) != n {
			continue
		}
		for _, e := range inner.Out {
			needed := u.maker(e.B)
			if recovery.Essential(e) && needed != n && !needed.Info.Stack && !needed.Inside(n) && !slices.Contains(found, needed) {
				found = append(found, needed)
			}
		}
	}
	return found
}

// actionFor returns the first step that a resource needs, or "" for none.
func (u *undoPlanner) actionFor(n *graph.Node) graph.Action {
	switch {
	case u.outlooks[n] == isMended:
		return graph.Mend
	case u.outlooks[n] != comesBack:
		return ""
	case u.pasts[n].action == graph.Park:
		return graph.Wake
	}
	return graph.Restore
}

type undoOrder struct {
	*undoPlanner
	*plan.Sequence
	closes map[*graph.Node]bool // the resources that are restored out of service
	named  map[*graph.Node]bool // the resources that another resource's description names
}

// order writes the undo's steps. The nodes come in the reverse of the run's order, and keep that order unless a rule below changes it.
func (u *undoPlanner) order(nodes []*graph.Node) {
	o := undoOrder{u, plan.NewSequence(), map[*graph.Node]bool{}, map[*graph.Node]bool{}}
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
	o.Write(u.plan, func(m plan.Move) plan.Step { return u.step(m, u.pasts[m.Node]) })
	for i, turn := range u.plan.Turns {
		u.steps = append(u.steps, o.undoStepFor(turn.Node, u.plan.Steps[i].Action))
	}
}

func (o undoOrder) first(n *graph.Node) plan.Move { return plan.Move{Node: n, Action: o.actionFor(n)} }

func (o undoOrder) addMoves(n *graph.Node) {
	p, restores := o.pasts[n], o.actionFor(n) == graph.Restore
	if o.actionFor(n) != "" {
		o.Add(o.first(n))
	}
	if !restores && !p.back {
		return
	}
	awaited := func(g recovery.Guard) bool { return o.decide(g.Node) != isThere }
	waits := slices.ContainsFunc(o.guards.Of(n), awaited) || len(o.principalsOf(n)) > 0
	o.closes[n] = p.closed || restores && p.made == nil && n.Info.Closes && waits
	if reason := o.whyUnguarded(n); o.closes[n] && reason != "" {
		o.plan.Held = append(o.plan.Held, plan.Hold{Item: n.Item(), Reason: reason})
	} else if o.closes[n] {
		o.Add(plan.Move{Node: n, Action: graph.Open})
	}
	if p.parking != nil && n.Info.Parks {
		o.Add(plan.Move{Node: n, Action: graph.Wake})
	}
}

func (o undoOrder) addNeeds(n *graph.Node) {
	if o.pasts[n].action == graph.Park {
		for member, e := range n.PartsAndMembers() {
			if e.Relation == graph.Manages {
				o.Put(o.first(member), o.first(n), true)
			} else {
				o.Put(o.first(n), o.first(member), false)
			}
		}
		return
	}
	// An attachment also needs its parent's mend to succeed, or a role could get its allow policies back without its inline denies.
	for _, needed := range o.needs(n) {
		// But a deny-only policy is attached before the mend, since the mend also puts back inline allows.
		if o.actionFor(needed) == graph.Mend && n.Info.Attachment && n.Rank == graph.FirstRank && needed == n.Whole() {
			o.Put(o.first(n), o.first(needed), true)
			continue
		}
		o.Put(o.first(needed), o.first(n), o.actionFor(needed) == graph.Restore || n.Info.Attachment)
		// Wake a service before restoring its scalable target. The target would start it at its minimum, and the wake would then skip it.
		o.Put(plan.Move{Node: needed, Action: graph.Wake}, o.first(n), false)
	}
	o.Put(o.first(n), plan.Move{Node: n, Action: graph.Open}, true)
	o.Put(o.first(n), plan.Move{Node: n, Action: graph.Wake}, true)
}

// addGuards keeps a resource out of service until all its guards are restored.
func (o undoOrder) addGuards(n *graph.Node) {
	serves := o.first(n)
	if o.closes[n] {
		serves = plan.Move{Node: n, Action: graph.Open}
	}
	for _, g := range o.guards.Of(n) {
		if serves.Action == graph.Restore || serves.Action == graph.Open {
			o.Put(o.first(o.maker(g.Node)), serves, true)
		}
	}
}

// principalsOf returns the roles and users that a resource's policy names, and that this undo makes again.
func (u *undoPlanner) principalsOf(n *graph.Node) []*graph.Node {
	var found []*graph.Node
	for _, link := range n.Links {
		for _, other := range u.then.Names[link.To.ID] {
			if link.ByIdentity && other != n && other.Info.Principal && link.To.Matches(n, other) && u.actionFor(other) == graph.Restore {
				found = append(found, other)
			}
		}
	}
	return found
}

// addPrincipals restores a policy after the roles and users that it names, since AWS refuses a policy that names a missing role.
// Roles that trust each other are all restored closed, and opened afterwards.
func (o undoOrder) addPrincipals(n *graph.Node) {
	putsPolicy := o.first(n)
	if o.closes[n] {
		putsPolicy = plan.Move{Node: n, Action: graph.Open}
	}
	for _, named := range o.principalsOf(n) {
		o.Put(o.first(named), putsPolicy, true)
	}
}

// addRevisions restores a family's revisions oldest first, since each copy gets the next number and the bare name means the latest.
func (o undoOrder) addRevisions(nodes []*graph.Node) {
	revisions := slices.DeleteFunc(slices.Clone(nodes),
		func(n *graph.Node) bool { return n.ARN == "" || recovery.WithoutRevision(n.ARN) == n.ARN })
	slices.SortFunc(revisions, func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(recovery.WithoutRevision(a.ARN), recovery.WithoutRevision(b.ARN)), len(a.ARN)-len(b.ARN),
			cmp.Compare(a.ARN, b.ARN))
	})
	revisions = slices.DeleteFunc(revisions, func(n *graph.Node) bool { return o.actionFor(n) != graph.Restore })
	// Add the pairs newest first, which keeps the cycle check in Put short.
	for i := len(revisions) - 1; i > 0; i-- {
		if recovery.WithoutRevision(revisions[i-1].ARN) == recovery.WithoutRevision(revisions[i].ARN) {
			o.before(revisions[i-1], revisions[i])
		}
	}
}

// before prefers that first be restored, and opened, before then. If first fails, then is still tried.
func (o undoOrder) before(first, then *graph.Node) {
	o.Put(o.first(first), o.first(then), false)
	o.Put(plan.Move{Node: first, Action: graph.Open}, o.first(then), false)
}

// addLesserOrder adds preferences, strongest first. A resource comes after those that it uses, after those that its description names
// (it needs their new ids), and after their attachments. For example, a route needs its gateway attached, and a service needs
// its role's policies and a listener in front of its target group.
func (o undoOrder) addLesserOrder(nodes []*graph.Node) {
	for _, n := range nodes {
		for _, e := range n.Out {
			if e.Relation == graph.Uses || e.Relation == graph.Blocks {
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
		for _, first := range slices.Clone(o.After[o.first(n)]) {
			used := slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return e.Relation == graph.Uses && e.B == first.Node })
			for _, e := range first.In {
				attached := e.A.Info.Attachment && !e.A.Info.Severable || used && recovery.LeadsTo(e)
				if attached && !n.Info.Attachment {
					o.before(e.A, n)
				}
			}
		}
	}
}

// namedBy returns a function that finds the run's resources whose ids appear in a resource's description.
func (u *undoPlanner) namedBy() func(*graph.Node) []*graph.Node {
	index := names.NewFinder(names.Alphanumeric)
	for name := range u.then.Names {
		index.Add(name)
	}
	return func(n *graph.Node) []*graph.Node {
		var found []*graph.Node
		eachID(index, string(n.Raw), func(id string, _ int) { found = append(found, u.then.Names[id]...) })
		return found
	}
}

func (u *undoPlanner) step(m plan.Move, p *past) plan.Step {
	n := m.Node
	s := plan.Step{Action: m.Action, Item: n.Item(), Verb: string(m.Action)}
	s.Data, s.Address = "", p.address
	if m.Action == graph.Wake && !n.Info.Parks {
		s.Verb = "untag"
	}
	if m.Action == graph.Restore || m.Action == graph.Check || m.Action == graph.Open && p.back {
		s.Lacks, s.Caveat, s.Strands = text.Clean(recovery.Lacks(n)), text.Clean(n.Caveat), p.strands
	}
	if m.Action == graph.Restore {
		s.From, s.Monthly = p.snapshot, n.Monthly
		u.plan.Monthly += n.Monthly
	}
	return s
}

func (o undoOrder) undoStepFor(n *graph.Node, action graph.Action) undoStep {
	own := undoStep{past: o.pasts[n]}
	if action != graph.Restore {
		return own
	}
	own.builds, own.closes, own.changes = n.Whole() != nil && o.outlooks[n.Whole()] == comesBack, o.closes[n], o.changes[n]
	for _, part := range n.WithContents() {
		made := part != n && o.maker(part) == n
		if made && (o.named[part] || n.Info.Network) || refilled(part) && part.Whole() == n {
			own.fixed = append(own.fixed, part.Resource)
		}
	}
	for _, e := range n.Out {
		if e.Relation == graph.Uses && !e.Loose && !e.Mention && !e.Dispensable && o.outlooks[e.B] == staysOut {
			own.without = e.B.Title()
		}
	}
	return own
}
