package plan

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

// promises works out how far each delete of a plan can be taken back.
type promises struct {
	known  map[*graph.Node]promise
	guards recovery.Guards
}

type promise struct {
	Promise
	hurt   bool // something of it is lost, and so what needs it does not come back as it was
	closed bool // it comes back out of service
}

// lower makes a promise no better than how, and says why if that changed it.
func (p *promise) lower(how graph.Reversal, because string) {
	worse := how == graph.ForGood && p.Reversal != graph.ForGood || how == graph.SettingsOnly && p.Reversal != graph.ForGood && !p.hurt
	if worse {
		p.Reversal, p.Because, p.hurt = how, text.Clean(because), true
	}
}

func (s *schedule) startPromises() {
	going := slices.DeleteFunc(slices.Clone(s.members), func(n *graph.Node) bool { return s.Stays(n) || n.Going })
	s.promises = promises{known: map[*graph.Node]promise{}, guards: recovery.GuardsAmong(going)}
}

// promiseOf is no better than the resource's own reversal, than that of all it needs, or than what becomes of what stays.
func (s *schedule) promiseOf(n *graph.Node) promise {
	p, known := s.promises.known[n]
	t := s.taskOf[n.Index]
	switch {
	case known:
		return p
	case t == nil || n.Going:
		return promise{Promise: Promise{Reversal: graph.Undoable}} // it stays, or is none of the plan's doing
	}
	p.Reversal = recovery.ReversalOf(n, t.Node == n && s.snapshots(n))
	p.hurt = recovery.Lacks(n) != "" && !n.Info.WriteOnly
	switch {
	case p.Reversal == graph.ForGood:
		p.Because = text.Clean(n.ForGood)
	case n.Lacks+n.Caveat != "":
		p.Because = "it comes back without " + text.Clean(text.Clauses(n.Lacks, n.Caveat))
	}
	s.promises.known[n] = p // in a loop of links, each is judged as if the others came back
	switch {
	case recovery.RestoredWith(n) != nil:
		p = s.promiseOf(recovery.RestoredWith(n))
	case t.Node != n && recovery.EndsWithItsStack(n):
		p.lower(graph.ForGood, "its stack deletes it with no time for recovery")
	case p.Reversal != graph.ForGood:
		s.weighNeeds(n, &p)
		s.weighSurvivors(n, &p)
	}
	s.promises.known[n] = p
	return p
}

func (s *schedule) weighNeeds(n *graph.Node, p *promise) {
	for _, e := range n.Out {
		if e.Relation == graph.Manages || e.B.Inside(n) || e.B.Info.Stack || e.Relation == graph.Blocks && !recovery.Essential(e) {
			continue
		}
		switch needed := s.promiseOf(e.B); {
		// The undo still tries what only uses it, and AWS may well refuse that.
		case needed.Reversal == graph.ForGood && (recovery.Essential(e) || !e.Loose && !e.Mention && !e.Dispensable):
			p.lower(graph.ForGood, "it needs "+e.B.Title()+", which is for good")
		case needed.Reversal == graph.ForGood:
			p.lower(graph.SettingsOnly, "it uses "+e.B.Title()+", which is for good")
		case needed.hurt && e.Relation != graph.PartOf:
			p.lower(graph.SettingsOnly, "it needs "+e.B.Title()+", which does not come back whole")
		}
		if e.Relation == graph.Uses && !e.Mention && !e.Loose && !n.Info.Attachment {
			s.weighWaysIn(e, p)
		}
	}
	for _, g := range s.promises.guards.Of(n) {
		if s.promiseOf(g.Node).Reversal != graph.ForGood {
			continue
		}
		how := graph.ForGood
		if n.Info.Closes {
			how, p.closed = graph.SettingsOnly, true
		}
		p.hurt = false // this matters more than what it may lack
		p.lower(how, "it stays out of service until you make "+g.Title()+" again, which "+g.Link.Protects)
	}
}

// weighWaysIn is for what serves through something else, as a service does through its target group. One way in must come back too.
func (s *schedule) weighWaysIn(use *graph.Edge, p *promise) {
	var lost *graph.Node
	for _, e := range use.B.In {
		if !recovery.LeadsTo(e) || e.A == use.A {
			continue
		}
		if way := s.promiseOf(e.A); way.Reversal != graph.ForGood && !way.closed {
			return
		}
		lost = e.A
	}
	if lost == nil {
		return
	}
	how := graph.SettingsOnly
	if use.Needed {
		how = graph.ForGood
	}
	p.lower(how, "it is reached through "+lost.Title()+", which does not go back into service")
}

// weighSurvivors finds what stays, and would go on naming the resource that was deleted and not its copy.
func (s *schedule) weighSurvivors(n *graph.Node, p *promise) {
	var stranded []*graph.Edge
	for _, inner := range n.WithContents() {
		if inner != n && recovery.RestoredWith(inner) == nil {
			continue // it has a promise of its own
		}
		for _, e := range slices.Concat(inner.In, inner.NamedIn) {
			// A copy is asked for under its old name and IP address.
			byOldID := !recovery.KeepsID(inner) && (e.Reverse || e.To.ID != inner.Name && e.To.ID != inner.Facts["address"])
			if recovery.PointsAt(e) && s.Stays(e.A) && !e.Mended && (e.ByIdentity || byOldID) {
				stranded = append(stranded, e)
			}
		}
	}
	if len(stranded) > 0 {
		p.Strands = graph.Titles(graph.Actors(graph.OnePerActor(stranded)))
		p.hurt = false
		p.lower(graph.SettingsOnly, "a copy of it is a stranger to "+p.Strands)
	}
}

// stepPromise is also no better than that of the parts that the step takes.
func (s *schedule) stepPromise(n *graph.Node, takes []Part) Promise {
	p := s.promiseOf(n)
	for _, part := range takes {
		if p.Reversal == graph.Undoable && cmp.Or(part.Reversal, graph.Undoable) != graph.Undoable {
			p.lower(graph.SettingsOnly, "not all that goes with it comes back")
		}
	}
	return p.Promise
}

// partPromise is for a part or a stack's member. It is empty if that is a matter of its whole.
func (s *schedule) partPromise(n *graph.Node) Promise {
	whole := n.Whole()
	if recovery.RestoredWith(n) != nil || whole != nil && whole.Info.Reversal == "" {
		return Promise{}
	}
	return s.promiseOf(n).Promise
}
