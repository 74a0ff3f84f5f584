package graph

import (
	"cmp"
	"slices"
)

// A resource of no kind is either generic or a stray. Cloud Control has read a generic one, and can delete it.

// Generic reports whether Cloud Control knows the resource by its Type and Identifier.
func (r *Resource) Generic() bool { return r.Identifier != "" }

// Stray reports whether the resource has no kind and is not generic, so that no plan can delete it.
func (r *Resource) Stray() bool { return r.Kind == Unsupported && !r.Generic() }

// TypedID is the id of a generic resource whose ARN is unknown, or lacks its identifier.
func TypedID(typeName, identifier string) string { return typeName + "/" + identifier }

// GenericRisk is why a generic resource needs a consent of its own.
const GenericRisk = "no kind covers it, so its contents and blockers are unknown, and its delete is for good"

// GoesWithItsStack reports whether a stack that is deleted takes the resource along, with no call of unsnarl's own.
func (n *Node) GoesWithItsStack(stays func(*Node) bool) bool {
	return slices.ContainsFunc(n.FromManagers(), func(e *Edge) bool { return !stays(e.A) && !n.MustPrecede(e.A) })
}

// Configures returns the resources that this one is a setting or a child of; see Link.Setting.
func (n *Node) Configures() []*Node {
	var found []*Node
	for i := 0; n.Generic() && i < len(n.Out); i++ {
		if n.Out[i].Setting {
			found = append(found, n.Out[i].B)
		}
	}
	return found
}

// inheritFromParents calls inherit for each generic resource and each of its parents, until that reports no change.
func (g *Graph) inheritFromParents(inherit func(n, parent *Node) bool) {
	generic := g.NodesThat(func(n *Node) bool { return n.Generic() })
	for changed := true; changed; {
		changed = false
		for _, n := range generic {
			for _, parent := range n.Configures() {
				changed = inherit(n, parent) || changed
			}
		}
	}
}

// keepSettings keeps the settings and children of what is kept, and doubts those of what may be.
func (g *Graph) keepSettings() {
	g.inheritFromParents(func(n, parent *Node) bool {
		kept, unread := n.Kept, n.unreadUser
		if kept == "" && parent.Kept != "" {
			n.Kept = "it belongs to " + parent.Title() + ", which is kept"
		}
		n.unreadUser = cmp.Or(unread, parent.WithUnreadTags())
		return n.Kept != kept || n.unreadUser != unread
	})
}

// tieGeneric ties a state of --states to the generic resources that have the id or ARN of one of its entries of no kind.
// Another type may have the same id, so this only ever protects, and selects nothing.
func (g *Graph) tieGeneric(f *StateFile) {
	for _, m := range f.OfNoKind {
		for _, n := range slices.Concat(g.Names[m.ID], g.Names[m.ARN]) {
			if f.Guards && !f.Chosen && n.Generic() && f.MayCover(n.Account) && !elsewhere(m.ARN, n.Key) {
				n.tie(Tie{File: f, Address: m.Address, Sort: TieListed})
			}
		}
	}
}

// tieSettings passes a state on to the settings and children of what it manages. The state may have them in their parent's entry.
func (g *Graph) tieSettings() {
	g.inheritFromParents(func(n, parent *Node) bool {
		added := false
		for _, t := range parent.Ties {
			if t.File.Guards && (t.Manages() || t.Sort == TieSet) {
				added = n.tie(Tie{File: t.File, Address: t.Address, Sort: TieSet}) || added
			}
		}
		return added
	})
}

// takesKeptSetting reports whether deleting B would take along a setting that the operator has kept.
func (e *Edge) takesKeptSetting() bool { return e.Setting && e.A.Kept != "" && e.A.Locked == "" }

// ListedType reports whether the scan listed, in some region, a type or a kind whose name passes a test.
func (g *Graph) ListedType(is func(name string) bool) bool {
	return slices.ContainsFunc(g.Inventory.Listed, func(l Listing) bool { return slices.ContainsFunc(l.Kinds, is) })
}

// UnlistedTypes returns a gap for each scanned region in which one of some types of no kind was not listed.
func (g *Graph) UnlistedTypes(types []string) []Gap {
	var gaps []Gap
	for _, name := range types {
		for _, account := range g.Inventory.Accounts {
			for _, region := range account.Regions {
				place := Key{Account: account.ID, Region: region, Kind: name}
				gap := lookUp(g.coverage.blind, place)
				if gap == nil && g.extentOf(place) != listedWhole {
					gap = &Gap{Account: account.ID, Region: region, Kind: name, Error: "the scan did not list it; scan again with --type"}
				}
				if gap != nil && !slices.Contains(gaps, *gap) {
					gaps = append(gaps, *gap)
				}
			}
		}
	}
	return gaps
}
