package plan

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// withoutNewest returns the request's resources, less those that --spare-newest leaves out. It lists those in Plan.Spared.
func (p *planner) withoutNewest() (sure, likely []*graph.Node) {
	all := query.Selected{Sure: p.NodesOf(p.req.Chosen), Likely: p.NodesOf(p.req.Likely)}
	if p.req.SpareNewest == 0 {
		return all.Sure, all.Likely
	}
	p.newest = p.Newest(p.req.SpareNewest)
	rest, spared := all.Without(p.newest)
	// The newest that were not selected are listed too, since a run checks that they are still there.
	pruned := map[graph.Key]bool{}
	for _, n := range rest.All() {
		key, known := n.FamilyKey()
		pruned[key] = known
	}
	spared = append(spared, p.NodesThat(func(n *graph.Node) bool {
		key, _ := n.FamilyKey()
		return p.newest[n.Index] && pruned[key]
	})...)
	slices.SortFunc(spared, graph.ByIndex)
	spared = slices.Compact(spared)
	slices.SortStableFunc(spared, func(a, b *graph.Node) int { return b.Created.Compare(a.Created) })
	p.warnOfTies(spared)
	for _, n := range spared {
		p.plan.Spared = append(p.plan.Spared, Hold{Item: n.Item(), Reason: n.WhySpared()})
	}
	return rest.Sure, rest.Likely
}

// warnOfTies explains why a family may have more spared than was asked for.
func (p *planner) warnOfTies(spared []*graph.Node) {
	places := map[graph.Key]int{}
	for _, n := range spared {
		key, known := n.FamilyKey()
		if !known || n.Family.Unusable || n.FinalSnapshot() || n.Created.IsZero() {
			continue
		}
		if places[key]++; places[key] == p.req.SpareNewest+1 {
			p.warnf("More than %d %s %s are spared, since several are equally new or belong to a spared image.", p.req.SpareNewest,
				text.Plural(n.Info.Noun), n.FamilyLabel())
		}
	}
}
