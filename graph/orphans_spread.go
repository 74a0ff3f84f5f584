package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/text"
)

// spreadDoubts makes a suspect of each orphan that a suspect needs, or that a survivor names in a field that no kind declares.
// Each new suspect may need or name further orphans.
func (g *Graph) spreadDoubts() {
	for changed := true; changed; {
		changed = false
		needs := g.neededBy(g.Suspects(), true)
		for _, n := range g.Orphans() {
			doubt := cmp.Or(n.namedBySurvivor(), n.servesASuspect())
			if suspect := needs[n.Index]; doubt == "" && suspect != nil {
				doubt = suspect.Title() + " may be in use, and needs it"
			}
			if doubt != "" {
				n.record(verdict{basis: n.Basis, reason: n.Orphan, doubt: doubt})
				changed = true
			}
		}
	}
}

// namedBySurvivor describes a weak link to the resource from one that would outlast a delete of all orphans, or returns "".
func (n *Node) namedBySurvivor() string {
	for _, e := range n.Mentions() {
		if !e.A.goesWithOrphans() {
			return e.Sentence()
		}
	}
	return ""
}

// servesASuspect names the suspect that an attachment makes usable, as a profile does its role. It returns "" for none.
func (n *Node) servesASuspect() string {
	for _, e := range n.Out {
		if n.ServesItsWhole() && e.Blocking() && e.B.Suspect != "" && e.B.Basis == basisOwner {
			return e.B.Title() + " may be in use through it"
		}
	}
	return ""
}

// goesWithOrphans reports whether the resource is an orphan or a part of one. A dead owner's attachments count too.
func (n *Node) goesWithOrphans() bool {
	return n.SelfOrWhole(func(n *Node) bool { return n.Orphan != "" }) != nil || n.Info.Attachment && !n.outlivesItsOwner()
}

// findShielded makes a suspect of each resource that would look unused but for users that look unused themselves.
// A forgotten launch template would otherwise hide its image and its security group for ever.
func (g *Graph) findShielded() {
	idle := func(user *Node) bool {
		user = user.SelfOrWhole(func(n *Node) bool { return n.Basis == basisUnused || n.Basis == basisShielded })
		return user != nil && !user.Info.Live
	}
	counts := func(e *Edge) bool { return !idle(e.A) || !e.shields() }
	// Each of a role's thousands of idle users asks about it, so try first the link that last showed it in use.
	lastUse := map[*Node]*Edge{}
	inUse := func(n *Node) bool {
		return lastUse[n] != nil && counts(lastUse[n]) || n.inUseBy(func(e *Edge) bool {
			lastUse[n] = e
			return counts(e)
		})
	}
	queue := g.NodesThat(idle)
	for i := 0; i < len(queue); i++ {
		for _, e := range queue[i].Out {
			n := e.B
			if !n.unwanted || n.Basis != "" || n.OrphanRule == nil || n.youngerThan(n.OrphanRule.Period) || !e.shields() || inUse(n) {
				continue
			}
			n.Suspect, n.Basis = text.Clean("all that needs it looks unused too: "+Titles(n.shielders())), basisShielded
			queue = append(queue, n.WithContents()...)
		}
	}
}

// shields reports whether the link is from a mere setting or an attachment, or from a resource that is itself shielded.
func (e *Edge) shields() bool {
	return e.Relation == Uses || e.Relation == Blocks && (e.A.Basis == basisShielded || e.A.ServesItsWhole())
}

// shielders returns the resources that use or block n. An attachment stands for its parent.
func (n *Node) shielders() []*Node {
	var found []*Node
	for _, e := range n.In {
		if e.Relation != PartOf {
			found = append(found, cmp.Or(e.A.SelfOrWhole(func(n *Node) bool { return !n.Info.Attachment }), e.A))
		}
	}
	slices.SortFunc(found, ByIndex)
	return slices.Compact(found)
}
