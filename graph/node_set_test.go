package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
)

func TestANodeSetTellsApartTheNodesOfTwoGraphs(t *testing.T) {
	a := NewAccount()
	for i := range 100 {
		a.Add("thing", fmt.Sprint("thing-", i))
	}
	one, other := graph.Build(a.Scan(), graph.Settings{}), graph.Build(a.Scan(), graph.Settings{})
	all := slices.Concat(other.Nodes[:3], one.Nodes, other.Nodes[3:])
	var set graph.NodeSet
	for i, n := range all {
		if set.Has(n) || !set.Add(n) || slices.ContainsFunc(all[:i+1], set.Add) {
			t.Fatalf("the set is wrong about %s, or one before it, at place %d", n.ID, i)
		}
	}
}
