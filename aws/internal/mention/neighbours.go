package mention

import (
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

// neighbours knows which resources the declared links already join. Its indexes are made on first use.
type neighbours struct {
	all      []*graph.Resource
	joiners  map[string][]*graph.Resource // attachments and fixed parts, by the names of their ends
	networks map[string][]string          // a private zone's VPCs, by its id
	declared map[*graph.Resource]map[string]bool
}

func (n *neighbours) index() {
	if n.joiners != nil {
		return
	}
	n.joiners, n.networks, n.declared = map[string][]*graph.Resource{}, map[string][]string{}, map[*graph.Resource]map[string]bool{}
	for _, r := range n.all {
		if len(r.Networks) > 0 {
			n.networks[r.ID] = r.Networks
		}
		if k := kind.Named(r.Kind); k != nil && (r.Fixed || k.Info().Attachment) {
			for _, link := range r.Links {
				n.joiners[link.To.ID] = append(n.joiners[link.To.ID], r)
			}
		}
	}
}

// networksOf returns the VPCs in which a resource's private addresses are meant: its own, or those of its zone.
func (n *neighbours) networksOf(r *graph.Resource) []string {
	n.index()
	networks := []string{r.VPC}
	for _, link := range r.Links {
		if link.Relation == graph.PartOf {
			networks = append(networks, n.networks[link.To.ID]...)
		}
	}
	return networks
}

// related reports whether a declared link joins two resources, directly or through an attachment or a fixed part.
// A route table lists its subnets, for instance, and that tells nothing that its associations do not.
func (n *neighbours) related(a, b *graph.Resource) bool {
	n.index()
	if n.linksTo(a, b) || n.linksTo(b, a) {
		return true
	}
	if len(n.joinersOf(a)) > len(n.joinersOf(b)) {
		a, b = b, a
	}
	return slices.ContainsFunc(n.joinersOf(a), func(joiner *graph.Resource) bool { return n.linksTo(joiner, b) })
}

func (n *neighbours) joinersOf(r *graph.Resource) []*graph.Resource {
	found := n.joiners[r.ID]
	for _, name := range append([]string{r.ARN}, r.Aliases...) {
		if more := n.joiners[name]; name != r.ID && len(more) > 0 {
			found = slices.Concat(found, more)
		}
	}
	return found
}

// linksTo reports whether a has a declared link to b.
func (n *neighbours) linksTo(a, b *graph.Resource) bool {
	const few = 32 // up to this many, a linear search is quicker than a map
	isB := func(link graph.Link) bool {
		return !link.Undeclared && (link.To.Kind == "" || link.To.Kind == b.Kind) &&
			(link.To.ID == b.ID || link.To.ID == b.ARN || slices.Contains(b.Aliases, link.To.ID))
	}
	if len(a.Links) <= few {
		return slices.ContainsFunc(a.Links, isB)
	}
	if n.declared[a] == nil {
		n.declared[a] = map[string]bool{}
		for _, link := range a.Links {
			n.declared[a][link.To.Kind+" "+link.To.ID] = !link.Undeclared
		}
	}
	return slices.ContainsFunc(append([]string{b.ID, b.ARN}, b.Aliases...), func(name string) bool { return n.declared[a][b.Kind+" "+name] })
}
