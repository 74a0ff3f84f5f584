package graph

import (
	"slices"
	"time"
)

// newFor is how long an orphan may still belong to an install that is running.
const newFor = time.Hour

func (g *Graph) findOrphans() {
	held := g.heldByTheLiving()
	reasons := map[*Owner]string{}
	g.markNew()
	for _, n := range g.Nodes {
		if n.Default || n.Fixed || n.Shared || n.Kept != "" || n.deleting || n.State == Unknown || len(n.Gaps) > 0 || len(n.Managers()) > 0 {
			continue
		}
		if held[n.Index] {
			if n.Idle != nil && n.Idle.Leaked && g.idle(n) {
				n.Orphan = Clean(n.Idle.Reason)
			}
			continue
		}
		dead := n.deadClaim()
		switch {
		case dead != nil && dead.Evidence != Probable:
			if reasons[dead.Owner] == "" {
				reasons[dead.Owner] = "its owner, " + dead.Owner.Title() + ", is dead"
			}
			n.Orphan = reasons[dead.Owner]
		case slices.ContainsFunc(n.Claims, func(c Claim) bool { return c.Evidence != Probable && c.Life() == LifeUnknown }):
		case n.dangling != "" && !n.unsure && !n.usesAnything():
			n.Orphan = Clean(n.dangling)
		case n.Idle != nil && g.idle(n):
			n.Orphan = Clean(n.Idle.Reason)
		case dead != nil:
			n.Orphan, n.guessed = "its likely owner, "+dead.Owner.Title()+", is dead", true
		}
	}
}

// markNew marks what was made in the last hour. A VPC or a group has no
// creation time, so it is as new as the newest thing that its owner has made.
func (g *Graph) markNew() {
	installing := map[*Owner]bool{}
	for _, n := range g.Nodes {
		n.New = !n.Created.IsZero() && g.Inventory.Taken.Sub(n.Created) < newFor
		for _, c := range n.Claims {
			installing[c.Owner] = installing[c.Owner] || n.New
		}
	}
	for _, n := range g.Nodes {
		n.New = n.New || n.Created.IsZero() && slices.ContainsFunc(n.Claims, func(c Claim) bool { return installing[c.Owner] && c.Life() != Live })
	}
}

// Orphans returns every orphan.
func (g *Graph) Orphans() []*Node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return n.Orphan == "" })
}

// heldByTheLiving marks what live owners have, and all that those resources
// sit in or use. A rule that names a group is no sign that the group is needed.
func (g *Graph) heldByTheLiving() []bool {
	held := make([]bool, len(g.Nodes))
	var queue []*Node
	hold := func(n *Node) {
		if !held[n.Index] {
			held[n.Index] = true
			queue = append(queue, n)
		}
	}
	for _, n := range g.Nodes {
		if slices.ContainsFunc(n.Claims, func(c Claim) bool { return c.Life() == Live }) {
			hold(n)
		}
	}
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		for _, e := range n.out {
			if e.Relation != PartOf && !n.Info.Severable {
				hold(e.B)
			}
		}
		// One live record in a zone says nothing about the others.
		for inner := range n.below() {
			if !n.Info.Container {
				hold(inner)
			}
		}
	}
	return held
}

// deadClaim returns the surest claim if every owner of the resource is dead. A
// Terraform state with nothing running in it may be just a network.
func (n *Node) deadClaim() *Claim {
	var dead *Claim
	for i, c := range n.Claims {
		switch {
		case c.Owner.Sort == terraform || c.Owner.minor():
		case c.Life() != Dead:
			return nil
		case dead == nil || dead.Evidence == Probable:
			dead = &n.Claims[i]
		}
	}
	return dead
}

func (n *Node) usesAnything() bool {
	return slices.ContainsFunc(n.out, func(e *Edge) bool { return e.Relation == Uses })
}

func (g *Graph) idle(n *Node) bool {
	if len(n.Holders) > 0 || n.Idle.Everywhere && !g.Inventory.Account(n.Account).AllRegions {
		return false
	}
	for _, inner := range n.contents() {
		if slices.ContainsFunc(inner.in, func(e *Edge) bool { return e.Relation != PartOf && !e.A.inside(n) }) {
			return false
		}
	}
	if n.Idle.Unless == "" {
		return true
	}
	for _, e := range n.Holds() {
		if !slices.Contains(g.Kind(n.Idle.Unless).Touches, e.B.Kind) {
			continue
		}
		working := func(e *Edge) bool { return e.Relation == Uses || e.A.Kind == n.Idle.Unless }
		if len(e.B.Gaps) > 0 || slices.ContainsFunc(e.B.in, working) {
			return false
		}
	}
	return g.gaps.of(n.Account, n.Region, n.Idle.Unless) == nil
}
