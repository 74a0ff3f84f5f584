package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/text"
)

// Family says which resources replace one another: the snapshots of one volume, the nightly builds of an image, the revisions of a
// task definition. Resources are of one family if they have the same kind, region and Name.
type Family struct {
	Name     string `json:"name"`               // what they have in common: the source's id, or their name without its number
	Revision int    `json:"revision,omitempty"` // orders them where AWS numbers them; otherwise their creation times do
	// Taken is when its data was captured, if it is a copy of an earlier backup.
	Taken time.Time `json:"taken,omitzero"`
	// Source is the resource that a backup was made from.
	Source Ref `json:"source,omitzero"`
	// Unusable means that it failed or is not finished, so it cannot stand in for an older one.
	Unusable bool `json:"unusable,omitempty"`
}

// SourceNode returns the resource that a snapshot, image or backup was made from, or nil if that is gone or unknown.
func (n *Node) SourceNode() *Node {
	if n.Family == nil || n.Family.Source.ID == "" {
		return nil
	}
	for _, other := range n.Graph.Names[n.Family.Source.ID] {
		if other != n && other.Account == n.Account && n.Family.Source.Matches(n, other) {
			return other
		}
	}
	return nil
}

// FamilyKey identifies the resource's family. It reports false if there is none.
func (n *Node) FamilyKey() (Key, bool) {
	if n.Family == nil || n.Family.Name == "" {
		return Key{}, false
	}
	return Key{Account: n.Account, Region: n.Region, Kind: n.Kind, ID: n.Family.Name}, true
}

// FamilyLabel names the family after its kind's noun: the snapshots "of volume jenkins-home", the images "named golden*".
func (n *Node) FamilyLabel() string {
	switch {
	case n.Family == nil:
		return ""
	case n.Info.Numbered:
		return "of " + text.Clean(n.Family.Name)
	case n.Family.Source.ID == "" || !strings.HasPrefix(n.Family.Name, n.Family.Source.ID):
		return "named " + text.Clean(n.Family.Name)
	}
	return n.OfSource()
}

// OfSource says what a backup was made from: "of volume jenkins-home". It returns "" for other resources.
func (n *Node) OfSource() string {
	if source := n.SourceNode(); source != nil {
		return "of " + source.Title()
	}
	if n.Family == nil || n.Family.Source.ID == "" {
		return ""
	}
	return "of " + text.Clean(n.Family.Source.ID)
}

// NewestFirst orders the members of one family.
func NewestFirst(a, b *Node) int {
	return cmp.Or(b.Family.Revision-a.Family.Revision, b.taken().Compare(a.taken()))
}

func (n *Node) taken() time.Time {
	if n.Family.Taken.IsZero() {
		return n.Created
	}
	return n.Family.Taken
}

// Newest reports, by Node.Index, which resources are among the newest count of their family.
//
// It errs towards sparing. A backup whose family or age is unknown is among the newest, and so are all that tie for the last place.
// An unusable one and a final snapshot take no place. An image's snapshots share its fate.
func (g *Graph) Newest(count int) []bool { return g.newestAmong(g.Nodes, count) }

func (g *Graph) newestAmong(nodes []*Node, count int) []bool {
	newest := make([]bool, len(g.Nodes))
	families := map[Key][]*Node{}
	var images []*Node
	for _, n := range nodes {
		key, known := n.FamilyKey()
		switch {
		case n.Going || !known && !n.Info.Backup && !n.Info.Numbered || n.partOfImage():
			continue
		case !known || n.Family.Revision == 0 && n.Created.IsZero():
			newest[n.Index] = true
		default:
			families[key] = append(families[key], n)
		}
		if n.Info.Backup {
			images = append(images, n)
		}
	}
	for _, members := range families {
		markNewest(members, count, newest)
	}
	for _, n := range images {
		if newest[n.Index] {
			for _, snapshot := range n.Attached() {
				newest[snapshot.Index] = true
			}
		}
	}
	return newest
}

func markNewest(members []*Node, count int, newest []bool) {
	slices.SortFunc(members, NewestFirst)
	var last *Node
	for _, n := range members {
		if count == 0 && (last == nil || NewestFirst(last, n) != 0) {
			return
		}
		newest[n.Index], last = true, n
		if count > 0 && !n.Family.Unusable && !n.FinalSnapshot() {
			count--
		}
	}
}

// partOfImage reports whether the resource is a snapshot that an image is made of.
func (n *Node) partOfImage() bool {
	return n.Info.Backup && slices.ContainsFunc(n.In, func(e *Edge) bool { return e.Attaches && !e.A.Going })
}

// WhySpared says why Newest counts the resource among the newest.
func (n *Node) WhySpared() string {
	_, known := n.FamilyKey()
	switch {
	case n.partOfImage():
		return "its image is among the newest"
	case !known:
		return "its family is not known"
	case n.Family.Revision == 0 && n.Created.IsZero():
		return "its age is not known"
	case n.Family.Unusable:
		return "it failed or is not finished, so it does not count"
	case n.Created.IsZero():
		return "among the newest " + text.Plural(n.Info.Noun) + " " + n.FamilyLabel()
	}
	return text.Span(n.Graph.Inventory.Taken.Sub(n.taken())) + " old, among the newest " + text.Plural(n.Info.Noun) + " " + n.FamilyLabel()
}
