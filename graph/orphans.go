package graph

import (
	"cmp"
	"slices"
	"time"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// newFor is how long an orphan may still belong to an install that is running.
const newFor = time.Hour

// Basis is the sort of evidence that a resource is unused. A later look checks that it still holds.
type Basis string

const (
	basisOwner    Basis = "owner"    // its owner is dead
	basisUnused   Basis = "unused"   // its kind's OrphanRule holds
	basisDangling Basis = "dangling" // what it points at is gone
	basisActivity Basis = "activity" // it had no traffic
	BasisDue      Basis = "due"      // it was parked, and nobody woke it
)

// verdict is why a resource looks abandoned. With a doubt it is only a suspect.
type verdict struct {
	basis         Basis
	reason, doubt string
	guessed       bool
}

// Orphans returns every orphan.
func (g *Graph) Orphans() []*Node { return g.NodesThat(func(n *Node) bool { return n.Orphan != "" }) }

// Suspects returns every suspect.
func (g *Graph) Suspects() []*Node { return g.NodesThat(func(n *Node) bool { return n.Suspect != "" }) }

func (g *Graph) findOrphans() {
	g.markNew()
	living := g.neededBy(g.NodesThat(func(n *Node) bool { return n.hasClaim(Live) }), false)
	wanted := g.neededBy(g.NodesThat((*Node).inUseOrKept), true)
	for _, n := range g.Nodes {
		if !n.mayBeAbandoned() {
			continue
		}
		var v verdict
		switch {
		case wanted[n.Index] != nil, n.inKeptNetwork(), len(n.Managers()) > 0:
		case living[n.Index] == nil:
			v = n.abandoned()
		case n.OrphanRule != nil && n.OrphanRule.Leaked:
			v = n.unused()
		}
		if v.reason != "" {
			v.doubt = cmp.Or(v.doubt, n.doubt(), n.lightTraffic())
		}
		if v.reason == "" && n.idleByMetrics() {
			n.Suspect, n.Basis = text.Clean(n.Activity.Evidence), basisActivity
		}
		n.record(v)
	}
	// A suspect may well be in use, and then so is all that it needs.
	for i, suspect := range g.neededBy(g.Suspects(), true) {
		if n := g.Nodes[i]; suspect != nil && n.Orphan != "" {
			n.record(verdict{basis: n.Basis, reason: n.Orphan, doubt: suspect.Title() + " may be in use, and needs it"})
		}
	}
}

func (n *Node) record(v verdict) {
	switch {
	case v.reason == "":
	case v.doubt == "":
		n.Orphan, n.Basis, n.LikelyOrphan = v.reason, v.basis, v.guessed
	default:
		n.Orphan, n.Suspect, n.Basis, n.LikelyOrphan = "", v.reason+", but "+text.Clean(v.doubt), v.basis, false
	}
}

func (n *Node) mayBeAbandoned() bool {
	return !n.Default && !n.Fixed && !n.Shared && n.Kept == "" && !n.Going && n.State != Unknown && !n.Parked() && !n.FinalSnapshot()
}

// inUseOrKept reports whether something shows that the resource is in use, or that someone means it to stay.
func (n *Node) inUseOrKept() bool {
	return !n.Going && (n.Kept != "" || n.Parked() || n.FinalSnapshot() || n.signOfUse() != "")
}

// signOfUse says what the resource does, or who wants it, although no link holds it. It returns "" if nothing shows that.
func (n *Node) signOfUse() string {
	switch {
	case n.Starts != "" || n.Working != "":
		return text.Clean(cmp.Or(n.Starts, n.Working))
	case n.Active():
		return "it has had traffic: " + text.Clean(n.Activity.Evidence)
	}
	for _, e := range n.NamedIn {
		if !e.A.Inside(n) && e.A.outlivesItsOwner() {
			return e.Sentence()
		}
	}
	for _, e := range n.In {
		if e.Retained || e.Relation == Uses && (e.Mention || e.A.Info.Live || e.A.Account != n.Account) && !e.A.Inside(n) &&
			e.A.outlivesItsOwner() {
			return e.Sentence()
		}
	}
	return ""
}

// outlivesItsOwner reports whether a user is more than another leftover of a dead owner.
func (n *Node) outlivesItsOwner() bool {
	c := n.endedClaim()
	return !n.Going && (c == nil || c.Life() != Dead)
}

// inKeptNetwork reports whether the operator kept the VPC around the resource. Another account's VPC says nothing of ours.
func (n *Node) inKeptNetwork() bool {
	if n.VPC == "" {
		return false
	}
	vpc := n.Network()
	return vpc != nil && vpc.Kept != "" && vpc.Locked == ""
}

// abandoned gives the firmest reason why nothing may need a resource.
func (n *Node) abandoned() verdict {
	ended := n.endedClaim()
	var byOwner verdict
	if ended != nil {
		byOwner = ended.verdict()
	}
	if ended != nil && !byOwner.guessed {
		return byOwner
	}
	if n.dangling != nil && !n.usesAnything() {
		return verdict{basis: basisDangling, reason: text.Clean(n.dangling.Dangling), doubt: n.dangling.MayExist}
	}
	return cmp.Or(n.unused(), byOwner)
}

func (c *Claim) verdict() verdict {
	v := verdict{basis: basisOwner, guessed: c.Evidence == Probable}
	owner := "its owner, "
	if v.guessed {
		owner = "its likely owner, "
	}
	switch {
	case c.Life() != Dead:
		v.reason, v.doubt = owner+c.Owner.Title()+", looks dead", c.mayLive()
	case c.Owner.Sort == tags.Stack:
		// CloudFormation deletes all that it made, unless it is told not to.
		v.reason, v.doubt = owner+c.Owner.Title()+", is dead", "a stack leaves behind only what it is told to retain"
	default:
		v.reason = owner + c.Owner.Title() + ", is dead"
	}
	return v
}

// endedClaim returns the surest claim if no owner of the resource shows life. A
// Terraform state with nothing running in it may be just a network.
func (n *Node) endedClaim() *Claim {
	var ended *Claim
	for i, c := range n.Claims {
		switch {
		case c.Owner.Sort == TerraformState || c.Owner.Minor():
		case c.Life() == Live:
			return nil
		case ended == nil || ended.Evidence == Probable:
			ended = &n.Claims[i]
		case c.Evidence != Probable && (c.Life() != Dead || c.Owner.Sort == tags.Stack):
			ended = &n.Claims[i] // one owner in doubt is enough
		}
	}
	return ended
}

func (n *Node) hasClaim(life Life) bool {
	return slices.ContainsFunc(n.Claims, func(c Claim) bool { return c.Life() == life })
}

func (n *Node) usesAnything() bool {
	return slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.Relation == Uses })
}

// lightTraffic tells of traffic that is below AWS's threshold for idleness. It may still be somebody's.
func (n *Node) lightTraffic() string {
	if !n.Quiet() || !slices.ContainsFunc(n.Activity.Daily, func(amount float64) bool { return amount > 0 }) {
		return ""
	}
	return "it has had a little traffic: " + n.Activity.Evidence
}

func (n *Node) idleByMetrics() bool {
	if !n.Quiet() || slices.ContainsFunc(n.WithContents(), (*Node).Active) {
		return false
	}
	return !slices.ContainsFunc(n.In, func(e *Edge) bool { return e.Standby || e.A.Account != n.Account })
}

// markNew marks what was made in the last hour. A VPC or a group has no
// creation time, so it is as new as the newest thing that its owner has made.
func (g *Graph) markNew() {
	installing := map[*Owner]bool{}
	for _, n := range g.NodesThat(func(n *Node) bool { return n.youngerThan(newFor) }) {
		n.New = true
		for _, c := range n.Claims {
			installing[c.Owner] = true
		}
	}
	if len(installing) == 0 {
		return
	}
	for _, n := range g.Nodes {
		if n.Created.IsZero() {
			n.New = slices.ContainsFunc(n.Claims, func(c Claim) bool { return installing[c.Owner] && c.Life() != Live })
		}
	}
}

// neededBy finds all that some resources contain, sit in or use, and with wholes, what they are part of.
// It gives each the resource that needs it, by index.
func (g *Graph) neededBy(roots []*Node, wholes bool) []*Node {
	by := make([]*Node, len(g.Nodes))
	for _, n := range roots {
		by[n.Index] = n
	}
	queue := roots
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		need := func(other *Node) {
			if by[other.Index] == nil {
				by[other.Index] = by[n.Index]
				queue = append(queue, other)
			}
		}
		for _, e := range n.Out {
			// A rule that names a group is no sign that the group is needed.
			if (e.Relation != PartOf || wholes) && (!n.Info.Severable || n.Kept != "") {
				need(e.B)
			}
		}
		// One record in use says nothing about the others in its zone.
		if !n.Info.Container || wholes && by[n.Index] == n {
			for inner := range n.PartsAndMembers() {
				need(inner)
			}
		}
	}
	return by
}
