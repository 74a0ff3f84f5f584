package graph

import (
	"cmp"
	"slices"
	"time"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// newFor is the age below which an orphan may belong to an install that is still in progress.
const newFor = time.Hour

// Basis is the sort of evidence that a resource is unused. A run checks it again before the delete.
type Basis string

const (
	basisOwner    Basis = "owner"    // its owner is dead
	basisUnused   Basis = "unused"   // its kind's OrphanRule holds
	basisDangling Basis = "dangling" // what it points at is gone
	basisActivity Basis = "activity" // it had no traffic
	basisShielded Basis = "shielded" // its only users look unused too
	BasisDue      Basis = "due"      // it was parked, and nobody woke it
)

// verdict is why a resource looks abandoned. With a doubt it is only a suspect.
type verdict struct {
	basis         Basis
	reason, doubt string
	guessed       bool
}

func (g *Graph) Orphans() []*Node { return g.NodesThat(func(n *Node) bool { return n.Orphan != "" }) }

func (g *Graph) Suspects() []*Node { return g.NodesThat(func(n *Node) bool { return n.Suspect != "" }) }

func (g *Graph) findOrphans() {
	g.markNew()
	g.markLookedUp()
	living := g.neededBy(g.NodesThat(func(n *Node) bool { return n.hasClaim(Live) }), false)
	wanted := g.neededBy(g.NodesThat((*Node).inUseOrKept), true)
	inStates := g.neededByStates()
	for _, n := range g.Nodes {
		if !n.mayBeAbandoned() {
			continue
		}
		var v verdict
		switch {
		case n.inKeptNetwork(), len(n.Managers()) > 0, inStates[n.Index]:
		case wanted[n.Index] != nil:
			n.unwanted = wanted[n.Index] == n && living[n.Index] == nil && !slices.ContainsFunc(n.WithContents(), (*Node).showsLife)
		case living[n.Index] == nil:
			v = n.abandoned()
			n.unwanted = true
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
	g.spreadDoubts()
	g.findShielded()
	g.holdUnvetted()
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
	return !n.Default && !n.Fixed && !n.Shared && n.Kept == "" && !n.Going && n.State != Unknown && !n.Parked() && !n.FinalSnapshot() &&
		!n.Generic()
}

// inUseOrKept reports whether the resource shows use, or is kept, parked or a final snapshot.
func (n *Node) inUseOrKept() bool {
	return !n.Going && (n.Kept != "" || n.Parked() || n.FinalSnapshot() || n.signOfUse() != "")
}

// showsLife reports whether the resource has a sign of use of its own, as opposed to being named by another.
func (n *Node) showsLife() bool {
	return n.Starts != "" || n.Working != "" || n.Active() || n.Kept != ""
}

// signOfUse describes evidence that the resource is in use even if nothing blocks it, such as traffic. It returns "" if there is none.
func (n *Node) signOfUse() string {
	switch {
	case n.Starts != "" || n.Working != "":
		return text.Clean(cmp.Or(n.Starts, n.Working))
	case n.Active():
		return "it has had traffic: " + text.Clean(n.Activity.Evidence)
	}
	for _, e := range n.NamedIn {
		if !e.Undeclared && !e.A.Inside(n) && e.A.outlivesItsOwner() {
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

// outlivesItsOwner reports whether a user counts as a sign of use. It does not if it is being deleted, or its owner is dead.
func (n *Node) outlivesItsOwner() bool {
	c := n.endedClaim()
	return !n.Going && (c == nil || c.Life() != Dead)
}

// inKeptNetwork reports whether the operator kept the resource's VPC. A locked VPC, such as another account's, does not count.
func (n *Node) inKeptNetwork() bool {
	if n.VPC == "" {
		return false
	}
	vpc := n.Network()
	return vpc != nil && vpc.Kept != "" && vpc.Locked == ""
}

// abandoned returns the strongest sign that a resource is unused: a dead owner, a dangling link, its OrphanRule, then a likely owner.
func (n *Node) abandoned() verdict {
	ended := n.endedClaim()
	var byOwner verdict
	if ended != nil {
		byOwner = ended.verdict()
		byOwner.doubt = cmp.Or(byOwner.doubt, n.doubtDespiteOwner())
	}
	if ended != nil && !byOwner.guessed {
		return byOwner
	}
	if n.dangling != nil && !n.usesAnything() {
		return verdict{basis: basisDangling, reason: text.Clean(n.dangling.Dangling), doubt: n.dangling.MayExist}
	}
	if ended != nil && n.OrphanRule != nil && n.OrphanRule.Waste {
		return byOwner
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
		// CloudFormation deletes every member unless it is set to retain it, so this one may have been left on purpose.
		v.reason, v.doubt = owner+c.Owner.Title()+", is dead", "a stack leaves behind only what it is told to retain"
	default:
		v.reason = owner + c.Owner.Title() + ", is dead"
	}
	return v
}

// endedClaim returns the surest claim, or nil if an owner is live. It skips Terraform states, which may be just a network and never run.
func (n *Node) endedClaim() *Claim {
	var ended *Claim
	for i, c := range n.Claims {
		switch {
		case c.Owner.IsState() || c.Owner.Minor():
		case c.Life() == Live:
			return nil
		case ended == nil || ended.Evidence == Probable:
			ended = &n.Claims[i]
		case c.Evidence != Probable && (c.Life() != Dead || c.Owner.Sort == tags.Stack):
			ended = &n.Claims[i] // a doubt about any one owner makes the resource only a suspect
		}
	}
	return ended
}

// Unused reports whether the resource is an orphan or a suspect by its kind's own rule.
func (n *Node) Unused() bool { return n.Basis == basisUnused }

// OwnerIsDead reports whether the resource surely belongs to an owner that is known to be dead.
func (n *Node) OwnerIsDead() bool {
	c := n.endedClaim()
	return c != nil && c.Evidence != Probable && c.Life() == Dead
}

func (n *Node) hasClaim(life Life) bool {
	return slices.ContainsFunc(n.Claims, func(c Claim) bool { return c.Life() == life })
}

func (n *Node) usesAnything() bool {
	return slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.Relation == Uses })
}

// lightTraffic describes traffic below AWS's threshold for idleness, which may still be real use. It returns "" if there was none.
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

// markNew marks resources created in the last hour. A VPC or a security group has no creation time, so it counts as new
// if its owner is not yet live and has another new resource.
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

// markLookedUp marks the newest resource of each family whose members are looked up by name; see OrphanRule.ByName.
func (g *Graph) markLookedUp() {
	byName := g.NodesThat(func(n *Node) bool { return n.OrphanRule != nil && n.OrphanRule.ByName })
	newest := g.newestAmong(byName, 1)
	for _, n := range byName {
		n.newest = newest[n.Index]
	}
}

// neededBy finds all that the roots contain, block or use, at any depth, and their parents if wholes is set. It maps Node.Index to a root.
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
			// A security group rule that names another group does not show that the other group is needed.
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

// BriefReason says in a few words why the resource is an orphan or a suspect. It leaves out the doubt. It returns "" for any other.
func (n *Node) BriefReason() string {
	switch c := n.endedClaim(); {
	case n.Basis == basisOwner && c.Evidence == Probable:
		return "likely left by " + c.Owner.Title()
	case n.Basis == basisOwner:
		return "left by " + c.Owner.Title()
	case n.Basis == basisUnused:
		return text.Clean(cmp.Or(n.OrphanRule.Brief, n.OrphanRule.Reason))
	case n.Basis == basisDangling:
		return text.Clean(n.dangling.Dangling)
	case n.Basis == basisShielded:
		return "only unused things need it"
	}
	return n.Suspect
}
