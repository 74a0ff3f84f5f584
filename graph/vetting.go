package graph

import (
	"context"
	"slices"
)

// Vetted is the result of asking AWS about the users of a resource that no scan shows, such as a share or a boot script.
// A user that was found has a link, and so is not recorded here.
type Vetted struct {
	Asked   []string `json:"asked,omitempty"`       // the questions that were answered: "RAM's shares"
	Blind   []Gap    `json:"blind_spots,omitempty"` // those that were not
	Skimmed []string `json:"skimmed,omitempty"`     // the kinds of which a narrow look searched only a part for the resource's names
	Shared  string   `json:"shared,omitempty"`      // how other accounts can use it
	Doubt   string   `json:"doubt,omitempty"`       // a sign of use that is no link, such as an event in CloudTrail

	// Review means that the deferred details which could hold a link to it were read. Unread describes those that could not be.
	Review bool     `json:"review,omitempty"`
	Unread []string `json:"unread,omitempty"`
}

// Vetting asks a Reader to vet some resources.
type Vetting struct {
	Inventory Inventory
	Subjects  []*Resource
	// Review also reads the deferred details that could hold a link to a subject.
	Review bool
	// Unused holds the subjects that are about to be deleted only because nothing seems to use them. CloudTrail is asked about those.
	Unused map[Key]bool
	// Used holds the subjects that are about to be deleted because only the selection seems to use them. The regions that were not
	// scanned are searched for other users of those.
	Used map[Key]bool
	// Generic makes Cloud Control read the subjects of no kind, and the members of no kind that a subject failed to delete.
	// Each one that it knows for certain comes back generic, with its parents and children.
	Generic bool
}

// Vet returns the graph with some nodes vetted, and with their users that this finds. It fills in v's Inventory and Subjects.
func (g *Graph) Vet(ctx context.Context, r Reader, nodes []*Node, v Vetting) *Graph {
	fresh := g.VettingOf(ctx, r, nodes, v)
	if len(fresh) == 0 {
		return g
	}
	return Build(g.Inventory.With(fresh), g.Settings)
}

// VettingOf is Vet for a caller that builds the graph itself, with Inventory.With.
func (g *Graph) VettingOf(ctx context.Context, r Reader, nodes []*Node, v Vetting) []*Resource {
	for _, n := range nodes {
		if n.canBeVetted() || v.Generic && n.Kind == Unsupported {
			v.Subjects = append(v.Subjects, n.Resource)
		}
	}
	if len(v.Subjects) == 0 {
		return nil
	}
	v.Inventory = g.Inventory
	return r.Vet(ctx, v)
}

// canBeVetted is false for what nothing names, such as an attachment.
func (n *Node) canBeVetted() bool { return !n.Going && !n.Info.Attachment && n.Kind != Unsupported }

// Unvetted returns the resources that are orphans unless vetting finds a user.
func (g *Graph) Unvetted() []*Node {
	return g.NodesThat(func(n *Node) bool { return n.MayBeOrphan() && n.Vetted == nil && n.canBeVetted() })
}

// MayBeOrphan reports whether the resource is an orphan, or a suspect only because it has yet to be vetted.
func (n *Node) MayBeOrphan() bool { return n.Orphan != "" || n.awaitsVetting }

// AwaitsDetails reports whether the resource is a suspect that its late details could make an orphan, as a snapshot's shares can.
func (n *Node) AwaitsDetails() bool {
	waste := n.Basis == basisShielded || n.Unused() && n.OrphanRule.Waste
	return n.Late && n.Suspect != "" && !n.awaitsVetting && !waste
}

// holdUnvetted makes a suspect of each orphan that has yet to be vetted; see Settings.MustVet.
func (g *Graph) holdUnvetted() {
	if !g.Settings.MustVet {
		return
	}
	for _, n := range g.Unvetted() {
		n.record(verdict{basis: n.Basis, reason: n.Orphan, doubt: "it has yet to be vetted"})
		n.awaitsVetting = true
	}
}

// SharedOrBreaks says what outside the scan would break without the resource, or returns "".
func (r *Resource) SharedOrBreaks() string {
	if r.Breaks == "" && r.Vetted != nil {
		return r.Vetted.Shared
	}
	return r.Breaks
}

// With returns the inventory with some resources replaced or added.
func (inv Inventory) With(fresh []*Resource) Inventory {
	added := make(map[Key]bool, len(fresh))
	for _, r := range fresh {
		added[r.Key] = true
	}
	kept := slices.DeleteFunc(slices.Clone(inv.Resources), func(r *Resource) bool { return added[r.Key] })
	inv.Resources = append(kept, fresh...)
	return inv
}
