package graph

import (
	"cmp"
	"slices"
)

// sharePrices counts each pool once. A pool costs at least what its dearest member would cost alone, so that member carries the price.
// What each of the others adds is unknown. If a look saw only some of the kind, the dearest may be unseen, and none carries it.
func (g *Graph) sharePrices() {
	pools := map[Key][]*Node{}
	for _, n := range g.Nodes {
		if n.Pool != "" && n.Pool != n.ID && !n.Going {
			key := Key{Account: n.Account, Region: n.Region, Kind: n.Kind, ID: n.Pool}
			pools[key] = append(pools[key], n)
			n.Monthly, n.Unpriced = 0, true
		}
	}
	for key, members := range pools {
		if lookUp(g.coverage.listed, key.Place()) == listedAround {
			continue
		}
		carrier := slices.MaxFunc(members, func(a, b *Node) int {
			return cmp.Or(cmp.Compare(a.Resource.Monthly, b.Resource.Monthly), a.Created.Compare(b.Created))
		})
		carrier.Monthly, carrier.Unpriced, carrier.pool = carrier.Resource.Monthly, carrier.Resource.Unpriced, members
	}
}

// AddSaving adds what deleting a resource saves. That is less than its price if a member of its pool stays, or may be unlisted.
func (t *Total) AddSaving(n *Node, goes func(*Node) bool) {
	stays := 0.0
	for _, member := range n.pool {
		if !goes(member) {
			stays = max(stays, member.Resource.Monthly)
		}
	}
	if n.pool != nil && n.Graph.GapFor(n.Key) != nil {
		stays = n.Monthly
	}
	t.Add(n)
	t.Monthly -= stays
	if stays > 0 && !n.Unpriced {
		t.Unpriced++
	}
}
