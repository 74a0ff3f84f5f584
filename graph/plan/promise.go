package plan

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

type promises struct {
	known  []promise // by Node.Index; one with no Reversal has yet to be worked out
	guards recovery.Guards
	waysIn map[*graph.Node][]*graph.Edge // caches waysInto
}

type promise struct {
	Promise
	hurt   bool // the copy will lack something, which also lowers the promise of resources that need it
	closed bool // the copy will be out of service
}

// lower downgrades the promise to how, with the reason, unless it is already that bad.
func (p *promise) lower(how graph.Reversal, because string) {
	worse := how == graph.ForGood && p.Reversal != graph.ForGood || how == graph.SettingsOnly && p.Reversal != graph.ForGood && !p.hurt
	if worse {
		p.Reversal, p.Because, p.hurt = how, text.Clean(because), true
	}
}

func (s *schedule) startPromises() {
	going := slices.DeleteFunc(slices.Clone(s.members), func(n *graph.Node) bool { return s.Stays(n) || n.Going })
	s.promises = promises{known: make([]promise, len(s.Nodes)), guards: recovery.GuardsAmong(going),
		waysIn: map[*graph.Node][]*graph.Edge{}}
}

// promiseOf starts from the resource's own reversal, and lowers it for lost dependencies and for survivors that would miss the copy.
func (s *schedule) promiseOf(n *graph.Node) promise {
	p, t := s.promises.known[n.Index], s.taskOf[n.Index]
	switch {
	case p.Reversal != "":
		return p
	case t == nil || n.Going:
		return promise{Promise: Promise{Reversal: graph.Undoable}} // this plan does not delete it
	}
	p.Reversal = recovery.ReversalOf(n, t.Node == n && s.snapshots(n))
	p.hurt = recovery.Lacks(n) != "" && !n.Info.WriteOnly
	switch {
	case p.Reversal == graph.ForGood:
		p.Because = text.Clean(n.ForGood)
	case n.Lacks+n.Caveat != "":
		p.Because = "it comes back without " + text.Clean(text.Clauses(n.Lacks, n.Caveat))
	}
	s.promises.known[n.Index] = p // ends a cycle of links: each resource assumes that the others are restored
	switch {
	case recovery.RestoredWith(n) != nil:
		p = s.promiseOf(recovery.RestoredWith(n))
	case t.Node != n && recovery.EndsWithItsStack(n):
		p.lower(graph.ForGood, "its stack deletes it with no time for recovery")
	case p.Reversal != graph.ForGood:
		s.weighNeeds(n, &p)
		s.weighSurvivors(n, &p)
	}
	s.promises.known[n.Index] = p
	return p
}

func (s *schedule) weighNeeds(n *graph.Node, p *promise) {
	for _, e := range n.Out {
		if e.Relation == graph.Manages || e.B.Inside(n) || e.B.Info.Stack || e.Relation == graph.Blocks && !recovery.Essential(e) {
			continue
		}
		switch needed := s.promiseOf(e.B); {
		// A lost resource that n only uses counts too: the undo will try to restore n without it, but AWS may well refuse.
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
		p.hurt = false // so that this reason replaces an earlier one
		p.lower(how, "it stays out of service until you make "+g.Title()+" again, which "+g.Link.Protects)
	}
}

// weighWaysIn lowers the promise of a service, say, if none of the listeners in front of its target group will be back in service.
func (s *schedule) weighWaysIn(use *graph.Edge, p *promise) {
	var lost *graph.Node
	for _, e := range s.waysInto(use.B) {
		if e.A == use.A {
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

// waysInto returns the links that send traffic to a resource. It looks only once, since each of thousands of users may ask.
func (s *schedule) waysInto(n *graph.Node) []*graph.Edge {
	ways, known := s.promises.waysIn[n]
	if !known {
		for _, e := range n.In {
			if recovery.LeadsTo(e) {
				ways = append(ways, e)
			}
		}
		s.promises.waysIn[n] = ways
	}
	return ways
}

// weighSurvivors lowers the promise if a survivor would still refer to the deleted resource, and not to its restored copy.
func (s *schedule) weighSurvivors(n *graph.Node, p *promise) {
	var stranded []*graph.Edge
	for _, inner := range n.WithContents() {
		if inner != n && recovery.RestoredWith(inner) == nil {
			continue // this part has its own promise
		}
		for e := range inner.AllIn() {
			// A restore asks for the old name and IP address, so links by those still work.
			byOldID := !recovery.KeepsID(inner) && (e.Reverse || e.To.ID != inner.Name && e.To.ID != inner.Facts["address"])
			if recovery.PointsAt(e) && !e.Undeclared && s.Stays(e.A) && !e.Mended && (e.ByIdentity || byOldID) {
				stranded = append(stranded, e)
			}
		}
	}
	if len(stranded) > 0 {
		p.Strands = graph.Titles(graph.Actors(graph.OnePerActor(stranded)))
		p.hurt = false
		p.lower(graph.SettingsOnly, p.Strands+" would still name the deleted one, and not its copy")
	}
}

// stepPromise is promiseOf(n), lowered if any of the step's parts cannot be fully restored.
func (s *schedule) stepPromise(n *graph.Node, takes []Part) Promise {
	p := s.promiseOf(n)
	for _, part := range takes {
		if p.Reversal == graph.Undoable && cmp.Or(part.Reversal, graph.Undoable) != graph.Undoable {
			p.lower(graph.SettingsOnly, "not all that goes with it comes back")
		}
	}
	return p.Promise
}

// partPromise returns the promise for a part or a stack's member. It is empty if the parent's promise covers the part.
func (s *schedule) partPromise(n *graph.Node) Promise {
	whole := n.Whole()
	if recovery.RestoredWith(n) != nil || whole != nil && whole.Info.Reversal == "" {
		return Promise{}
	}
	return s.promiseOf(n).Promise
}
