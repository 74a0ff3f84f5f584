package graph

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// ReversalOf says how far the delete of a resource can be taken back, if all else can. The review and the undo both use it.
func ReversalOf(n *Node, snapshot bool) Reversal {
	how := n.Info.Reversal
	switch {
	case n.ForGood != "", how == "", how == ForGood, how == FromSnapshot && !snapshot && NeedsSnapshot(n) && n.Recycled == "":
		return ForGood
	case how == SettingsOnly || Lacks(n) != "" || n.Caveat != "":
		return SettingsOnly
	}
	return Undoable
}

// Lacks says what a restored copy is without, or returns "".
func Lacks(n *Node) string {
	if n.Info.Recovers || n.Recycled != "" {
		return n.Lacks
	}
	if n.Info.Reversal == FromSnapshot || n.MayBeEmpty {
		return text.Clauses(n.Lacks, n.CutTags())
	}
	return text.Clauses(n.Lacks, n.CutTags(), n.Data)
}

// NeedsSnapshot is false for a resource that keeps no data of its own, such as an instance of an Aurora cluster.
func NeedsSnapshot(n *Node) bool { return !n.NoSnapshot || n.Data != "" || n.Fixed }

// RestoredWith returns what brings a resource back without a call: the whole that it cannot leave, or a manager other than a stack.
func RestoredWith(n *Node) *Node {
	for up, e := range n.WholesAndManagers() {
		if e.Relation == PartOf && n.Fixed && !n.Info.Refilled || e.Relation == Manages && !up.Info.Stack {
			return up
		}
	}
	return nil
}

func EndsWithItsStack(n *Node) bool {
	return slices.ContainsFunc(n.Managers(), func(e *Edge) bool { return e.Final })
}

// Essential reports whether A is not made again without B. A link's Boundary is unsnarl's own caution, and no refusal of AWS's.
// A record that points at nothing would let a stranger take over its name.
func Essential(e *Edge) bool {
	points := e.Relation == Uses && (e.A.Info.Attachment || e.A.Info.Pointer) && !e.Mention
	return e.Needed || e.Relation == PartOf || e.Blocking() && !e.Boundary || points
}

// PointsAt reports whether A is of no use while it names a B that has gone. An alarm is, although it holds nothing back.
func PointsAt(e *Edge) bool { return e.Relation == Uses || e.Sweep == SweepA }

// LeadsTo reports whether A is a way in to B, as a listener is to its target group.
func LeadsTo(e *Edge) bool { return e.Sweep == SweepB && e.Blocking() }

// KeepsID reports whether a restored copy answers to the id that the resource had.
func KeepsID(n *Node) bool {
	knownByName := n.Name != "" && strings.HasSuffix(n.ID, n.Name) && WithoutRevision(n.Name) == n.Name && !n.Info.NewHost
	return knownByName || n.Info.KeepsID || n.Info.Recovers || n.Recycled != ""
}

// promises works out how far each delete of a plan can be taken back.
type promises struct {
	known  map[*Node]promise
	guards Guards
}

type promise struct {
	Promise
	hurt   bool // something of it is lost, and so what needs it does not come back as it was
	closed bool // it comes back out of service
}

// lower makes a promise no better than how, and says why if that changed it.
func (p *promise) lower(how Reversal, because string) {
	worse := how == ForGood && p.Reversal != ForGood || how == SettingsOnly && p.Reversal != ForGood && !p.hurt
	if worse {
		p.Reversal, p.Because, p.hurt = how, text.Clean(because), true
	}
}

func (s *schedule) startPromises() {
	going := slices.DeleteFunc(slices.Clone(s.members), func(n *Node) bool { return s.Stays(n) || n.Going })
	s.promises = promises{known: map[*Node]promise{}, guards: GuardsAmong(going)}
}

// promiseOf is no better than the resource's own reversal, than that of all it needs, or than what becomes of what stays.
func (s *schedule) promiseOf(n *Node) promise {
	p, known := s.promises.known[n]
	t := s.taskOf[n.Index]
	switch {
	case known:
		return p
	case t == nil || n.Going:
		return promise{Promise: Promise{Reversal: Undoable}} // it stays, or is none of the plan's doing
	}
	p = promise{Promise: Promise{Reversal: ReversalOf(n, t.Node == n && s.snapshots(n))}, hurt: Lacks(n) != "" && !n.Info.WriteOnly}
	switch {
	case p.Reversal == ForGood:
		p.Because = text.Clean(n.ForGood)
	case n.Lacks+n.Caveat != "":
		p.Because = "it comes back without " + text.Clean(text.Clauses(n.Lacks, n.Caveat))
	}
	s.promises.known[n] = p // in a loop of links, each is judged as if the others came back
	switch {
	case RestoredWith(n) != nil:
		p = s.promiseOf(RestoredWith(n))
	case t.Node != n && EndsWithItsStack(n):
		p.lower(ForGood, "its stack deletes it with no time for recovery")
	case p.Reversal != ForGood:
		s.weighNeeds(n, &p)
		s.weighSurvivors(n, &p)
	}
	s.promises.known[n] = p
	return p
}

func (s *schedule) weighNeeds(n *Node, p *promise) {
	for _, e := range n.Out {
		if e.Relation == Manages || e.B.Inside(n) || e.B.Info.Stack || e.Relation == Blocks && !Essential(e) {
			continue
		}
		switch needed := s.promiseOf(e.B); {
		// The undo still tries what only uses it, and AWS may well refuse that.
		case needed.Reversal == ForGood && (Essential(e) || !e.Loose && !e.Mention && !e.Dispensable):
			p.lower(ForGood, "it needs "+e.B.Title()+", which is for good")
		case needed.Reversal == ForGood:
			p.lower(SettingsOnly, "it uses "+e.B.Title()+", which is for good")
		case needed.hurt && e.Relation != PartOf:
			p.lower(SettingsOnly, "it needs "+e.B.Title()+", which does not come back whole")
		}
		if e.Relation == Uses && !e.Mention && !e.Loose && !n.Info.Attachment {
			s.weighWaysIn(e, p)
		}
	}
	for _, g := range s.promises.guards.Of(n) {
		if s.promiseOf(g.Node).Reversal != ForGood {
			continue
		}
		how := ForGood
		if n.Info.Closes {
			how, p.closed = SettingsOnly, true
		}
		p.hurt = false // this matters more than what it may lack
		p.lower(how, "it stays out of service until you make "+g.Title()+" again, which "+g.Link.Protects)
	}
}

// weighWaysIn is for what serves through something else, as a service does through its target group. One way in must come back too.
func (s *schedule) weighWaysIn(use *Edge, p *promise) {
	var lost *Node
	for _, e := range use.B.In {
		if !LeadsTo(e) || e.A == use.A {
			continue
		}
		if way := s.promiseOf(e.A); way.Reversal != ForGood && !way.closed {
			return
		}
		lost = e.A
	}
	if lost == nil {
		return
	}
	how := SettingsOnly
	if use.Needed {
		how = ForGood
	}
	p.lower(how, "it is reached through "+lost.Title()+", which does not go back into service")
}

// weighSurvivors finds what stays, and would go on naming the resource that was deleted and not its copy.
func (s *schedule) weighSurvivors(n *Node, p *promise) {
	var stranded []*Edge
	for _, inner := range n.WithContents() {
		if inner != n && RestoredWith(inner) == nil {
			continue // it has a promise of its own
		}
		for _, e := range slices.Concat(inner.In, inner.NamedIn) {
			// A copy is asked for under its old name and IP address.
			byOldID := !KeepsID(inner) && (e.Reverse || e.To.ID != inner.Name && e.To.ID != inner.Facts["address"])
			if PointsAt(e) && s.Stays(e.A) && !e.Mended && (e.ByIdentity || byOldID) {
				stranded = append(stranded, e)
			}
		}
	}
	if len(stranded) > 0 {
		p.Strands = Titles(Actors(OnePerActor(stranded)))
		p.hurt = false
		p.lower(SettingsOnly, "a copy of it is a stranger to "+p.Strands)
	}
}

// stepPromise is also no better than that of the parts that the step takes.
func (s *schedule) stepPromise(n *Node, takes []Part) Promise {
	p := s.promiseOf(n)
	for _, part := range takes {
		if p.Reversal == Undoable && cmp.Or(part.Reversal, Undoable) != Undoable {
			p.lower(SettingsOnly, "not all that goes with it comes back")
		}
	}
	return p.Promise
}

// partPromise is for a part or a stack's member. It is empty if that is a matter of its whole.
func (s *schedule) partPromise(n *Node) Promise {
	whole := n.Whole()
	if RestoredWith(n) != nil || whole != nil && whole.Info.Reversal == "" {
		return Promise{}
	}
	return s.promiseOf(n).Promise
}
