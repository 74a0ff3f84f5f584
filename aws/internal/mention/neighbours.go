package mention

import (
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// neighbours knows which resources the declared links already join. Its indexes are made on first use.
type neighbours struct {
	all      []*graph.Resource
	joiners  map[string][]*graph.Resource // attachments and parts, by the names of their ends
	networks map[string][]string          // a resource's VPC, or a private zone's VPCs, by its id
	usedIn   map[string][]string          // the VPCs from which something links to a name
	declared map[*graph.Resource]map[string]bool
}

func (n *neighbours) indexJoiners() {
	if n.joiners != nil {
		return
	}
	n.joiners, n.declared = map[string][]*graph.Resource{}, map[*graph.Resource]map[string]bool{}
	for _, r := range n.all {
		isPart := slices.ContainsFunc(r.Links, func(link graph.Link) bool { return link.Relation == graph.PartOf && !link.Reverse })
		if k := kind.Named(r.Kind); isPart || k != nil && k.Info().Attachment {
			for _, link := range r.Links {
				n.joiners[link.To.ID] = append(n.joiners[link.To.ID], r)
			}
		}
	}
}

// networksOf returns the VPCs in which a resource's private addresses are meant. Without a VPC of its own, those are the VPCs of
// its neighbours: a record's zone, a launch template's groups, or the VPCs that use some DHCP options.
func (n *neighbours) networksOf(r *graph.Resource) []string {
	if r.VPC != "" {
		return []string{r.VPC}
	}
	if n.networks == nil {
		n.indexNetworks()
	}
	networks := slices.Concat(n.usedIn[r.ID], n.usedIn[r.ARN])
	for _, link := range r.Links {
		networks = append(networks, n.networks[link.To.ID]...)
	}
	return networks
}

func (n *neighbours) indexNetworks() {
	n.networks, n.usedIn = map[string][]string{}, map[string][]string{}
	for _, r := range n.all {
		if len(r.Networks) > 0 {
			n.networks[r.ID] = r.Networks
		}
		if r.VPC == "" {
			continue
		}
		n.networks[r.ID] = []string{r.VPC}
		for _, link := range r.Links {
			if to := link.To.ID; to != "" && !slices.Contains(n.usedIn[to], r.VPC) {
				n.usedIn[to] = append(n.usedIn[to], r.VPC)
			}
		}
	}
}

// related reports whether a declared link joins two resources, directly or through an attachment or a part.
// A route table lists its subnets, for instance, and that tells nothing that its associations do not.
func (n *neighbours) related(a, b *graph.Resource) bool {
	n.indexJoiners()
	if n.linksTo(a, b) || n.linksTo(b, a) {
		return true
	}
	ofA, ofB := n.joinersOf(a), n.joinersOf(b)
	if count(ofA) > count(ofB) {
		ofA, b = ofB, a
	}
	return slices.ContainsFunc(ofA, func(joiners []*graph.Resource) bool {
		return slices.ContainsFunc(joiners, func(joiner *graph.Resource) bool { return n.linksTo(joiner, b) })
	})
}

// joinersOf returns a resource's attachments and parts, in a list for each of its names.
func (n *neighbours) joinersOf(r *graph.Resource) [][]*graph.Resource {
	return val.Map(append([]string{r.ID, r.ARN}, r.Aliases...), func(name string) []*graph.Resource { return n.joiners[name] })
}

func count(lists [][]*graph.Resource) (sum int) {
	for _, list := range lists {
		sum += len(list)
	}
	return sum
}

// linksToName reports whether one of a resource's first links is to a name.
func (n *neighbours) linksToName(r *graph.Resource, name string) bool {
	first := r.Links[:min(len(r.Links), fewLinks)]
	return slices.ContainsFunc(first, func(link graph.Link) bool { return !link.Mention && link.To.ID == name })
}

// Up to fewLinks, a linear search is quicker than a map.
const fewLinks = 32

// linksTo reports whether a has a declared link to b.
func (n *neighbours) linksTo(a, b *graph.Resource) bool {
	isB := func(link graph.Link) bool {
		return !link.Undeclared && (link.To.Kind == "" || link.To.Kind == b.Kind) &&
			(link.To.ID == b.ID || link.To.ID == b.ARN || slices.Contains(b.Aliases, link.To.ID))
	}
	if len(a.Links) <= fewLinks {
		return slices.ContainsFunc(a.Links, isB)
	}
	if n.indexJoiners(); n.declared[a] == nil {
		n.declared[a] = map[string]bool{}
		for _, link := range a.Links {
			n.declared[a][link.To.Kind+" "+link.To.ID] = !link.Undeclared
		}
	}
	return slices.ContainsFunc(append([]string{b.ID, b.ARN}, b.Aliases...), func(name string) bool { return n.declared[a][b.Kind+" "+name] })
}
