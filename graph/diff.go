package graph

import "slices"

// Changes is how an account differs from an earlier scan of it.
type Changes struct {
	New      []*Node // of the later graph
	Orphaned []*Node // of the later graph: resources that have become orphans
	Dearer   []Rise
	Gone     []*Node // of the earlier graph
	Unseen   []*Node // of the earlier graph: absent, but the later scan did not look for it
}

// Rise is a resource whose monthly estimate has risen from Was.
type Rise struct {
	*Node
	Was float64
}

// Diff compares two scans. A resource that only one of them looked for is neither new nor gone.
func Diff(before, after *Graph) Changes {
	const cent = 0.01
	var c Changes
	for _, n := range after.Nodes {
		was := before.Node(n.Key)
		if was == nil || was.remade(n) {
			if was != nil || before.wouldShow(n) || n.Created.After(before.Inventory.Taken) {
				c.New = append(c.New, n)
			}
			continue
		}
		if n.Orphan != "" && was.Orphan == "" {
			c.Orphaned = append(c.Orphaned, n)
		}
		if !was.Unpriced && n.Monthly-was.Monthly >= cent {
			c.Dearer = append(c.Dearer, Rise{n, was.Monthly})
		}
	}
	for _, was := range before.Nodes {
		switch n := after.Node(was.Key); {
		case n != nil && !was.remade(n):
		case n != nil || after.wouldShow(was):
			c.Gone = append(c.Gone, was)
		default:
			c.Unseen = append(c.Unseen, was)
		}
	}
	return c
}

func (n *Node) remade(now *Node) bool {
	return !n.Created.IsZero() && !now.Created.IsZero() && !n.Created.Equal(now.Created)
}

// wouldShow reports whether g's scan would have found n, a node of another scan, if n had existed then.
func (g *Graph) wouldShow(n *Node) bool {
	scanned := slices.ContainsFunc(g.Inventory.Accounts, func(a Account) bool { return a.ID == n.Account })
	known := g.kinds[n.Kind] != nil || len(g.Inventory.Kinds) == 0
	// An unsupported resource can drop out of a scan without being deleted: it loses its tags, or a release adds its kind.
	return scanned && known && n.Kind != Unsupported && g.extentOf(n.Key) == listedWhole
}
