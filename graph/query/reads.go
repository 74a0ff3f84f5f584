package query

import (
	"context"
	"slices"

	"unsnarl/graph"
)

// Reads says which deferred reads may be made to answer a selection, and from where.
type Reads struct {
	From      graph.Reader
	NoMetrics bool
	// AllMetrics reads the metrics of all that is selected, whether or not the answer depends on them.
	AllMetrics bool
	// Afford, if it is set, is told how many metrics are about to be read, since AWS bills each. It may say no.
	Afford func(metrics int) bool
}

// Measured returns the graph with the activity of some nodes, if that may be read.
func (r Reads) Measured(ctx context.Context, g *graph.Graph, nodes []*graph.Node) *graph.Graph {
	if r.NoMetrics || r.Afford != nil && !r.Afford(r.From.Metrics(graph.Unmeasured(nodes))) {
		return g
	}
	return g.Measured(ctx, r.From, nodes)
}

// ReadFor returns the graph with the details and the metrics that the answer to a selection depends on, and no others.
// An empty selection stands for everything.
func ReadFor(ctx context.Context, g *graph.Graph, r Reads, s Selection) *graph.Graph {
	filter, _ := ParseWhere(s.Where) // Select reports one that cannot be read
	asked := filter.asks()
	if s.Orphans || s.Suspects || asked.orphans || asked.suspects {
		g = g.Inspected(ctx, r.From, awaitingDetails(candidates(g, s)), graph.ForReview)
	}
	due := s.Due || asked.due
	if due {
		// A switch may be a late detail, as a function's concurrency is.
		g = g.Inspected(ctx, r.From, g.NodesThat((*graph.Node).Parked), graph.ForReview)
	}
	pool := candidates(g, s)
	var wanted []*graph.Node
	if r.AllMetrics || s.Suspects || s.FiltersByActivity() {
		wanted = slices.Clone(pool)
	}
	if due {
		wanted = append(wanted, g.NodesThat((*graph.Node).Parked)...) // those outside the selection may need what is in it
	}
	// Traffic cancels an orphan, and with it those that were orphans only because it was.
	if slices.ContainsFunc(pool, func(n *graph.Node) bool { return n.Orphan != "" }) {
		wanted = append(wanted, g.Orphans()...)
	}
	slices.SortFunc(wanted, graph.ByIndex)
	return r.Measured(ctx, g, slices.Compact(wanted))
}

// suspectsVetted bounds the calls made to learn whether suspects are orphans. Past it they stay suspects, which is safe.
const suspectsVetted = 500

// awaitingDetails returns the nodes whose verdict a late detail could change, such as whom a snapshot is shared with.
func awaitingDetails(nodes []*graph.Node) []*graph.Node {
	var orphans, suspects []*graph.Node
	for _, n := range nodes {
		switch {
		case n.Orphan != "":
			orphans = append(orphans, n)
		case n.Suspect != "" && n.Late:
			suspects = append(suspects, n)
		}
	}
	if len(suspects) > suspectsVetted {
		return orphans
	}
	return append(orphans, suspects...)
}

// candidates returns all that a selection could show, whatever the metrics say.
func candidates(g *graph.Graph, s Selection) []*graph.Node {
	s.Orphans, s.Suspects, s.Due = false, false, false
	if s.FiltersByActivity() {
		s.Where = ""
	}
	if s.Empty() {
		return g.Nodes
	}
	selected, err := Select(g, s)
	if err != nil {
		return nil // the selection itself reports it
	}
	return graph.Subtree(selected.All()...)
}
