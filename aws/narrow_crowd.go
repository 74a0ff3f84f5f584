package aws

import (
	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// involve asks again for each listing that passed over the details of a resource which has turned out to matter.
func (n *narrowLook) involve(inner, relevant []*graph.Node) {
	about := map[graph.Key]bool{}
	for _, node := range inner {
		about[node.Key] = true
	}
	matter := resourcesOf(relevant)
	var crowds []*want
	for _, w := range n.wants {
		if w.part != nil && len(w.part.listing.Passed) > 0 {
			crowds = append(crowds, w)
		}
	}
	again, _ := api.Gather(crowds, func(w *want) ([]*want, error) { // an index that fails involves every resource
		involved := kind.Named(w.part.kind).Involved(w.part.look, w.part.listing, about, matter)
		for _, r := range involved {
			n.about.Involve(r.Key)
		}
		return val.Where([]*want{w}, func(*want) bool { return len(involved) > 0 }), nil
	})
	for _, w := range again {
		n.drop(w.part)
		w.part, w.stale = nil, true
	}
}

func resourcesOf(nodes []*graph.Node) []*graph.Resource {
	return val.Map(nodes, func(node *graph.Node) *graph.Resource { return node.Resource })
}
