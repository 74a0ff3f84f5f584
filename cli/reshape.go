package cli

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// reshape applies --spare-newest, --subtree and --with-used to what the selectors matched, for a command that makes no plan.
func (a *app) reshape(g *graph.Graph, nodes []*graph.Node) []*graph.Node {
	if a.flags.spareNewest > 0 {
		newest, matched := g.Newest(a.flags.spareNewest), len(nodes)
		nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return newest[n.Index] })
		a.sayf("--spare-newest leaves out %s.", text.Count(matched-len(nodes), "resource"))
	}
	if a.flags.subtree {
		nodes = graph.Subtree(nodes...)
	}
	if a.flags.withUsed {
		nodes = slices.Concat(nodes, g.FindSoleUse(graph.UseRules{Chosen: nodes}).OnlyUsed())
	}
	return nodes
}
