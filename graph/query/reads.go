package query

import (
	"context"
	"slices"

	"unsnarl/graph"
)

// Reads says where to read late details and metrics from, and which metrics may be read.
type Reads struct {
	From      graph.Reader
	NoMetrics bool
	// AllMetrics reads the metrics of every selected resource, even if the selection does not depend on them.
	AllMetrics bool
	// Afford, if set, is asked before metrics are read, since AWS bills for each. If it returns false, none are read.
	Afford func(metrics int) bool
}

// Reviewed returns the graph with some nodes vetted for a review. why says which of them were chosen for what reason.
func (r Reads) Reviewed(ctx context.Context, g *graph.Graph, nodes []*graph.Node, why graph.Vetting) *graph.Graph {
	why.Review = true
	return g.Vet(ctx, r.From, nodes, why)
}

// Vetted returns the graph with every orphan vetted. A user of one may need another, so it vets them all, selected or not.
func (r Reads) Vetted(ctx context.Context, g *graph.Graph) *graph.Graph {
	return g.Vet(ctx, r.From, g.Unvetted(), graph.Vetting{})
}

// Measured returns the graph with the nodes' metrics read, unless NoMetrics or Afford forbids that.
func (r Reads) Measured(ctx context.Context, g *graph.Graph, nodes []*graph.Node) *graph.Graph {
	if r.NoMetrics || r.Afford != nil && !r.Afford(r.From.Metrics(graph.Unmeasured(nodes))) {
		return g
	}
	return g.Measured(ctx, r.From, nodes)
}

// ReadFor returns the graph with just the late details, vetting and metrics that a selection depends on.
// An empty selection means every resource.
func ReadFor(ctx context.Context, g *graph.Graph, r Reads, s Selection) *graph.Graph {
	filter, _ := ParseWhere(s.Where) // Select reports one that cannot be read
	asked := filter.asks()
	if s.Orphans || s.Suspects || asked.orphans || asked.suspects {
		g = g.Inspected(ctx, r.From, awaitingDetails(candidates(g, s)), graph.ForReview)
	}
	due := s.Due || asked.due
	if due {
		// Whether a parked resource is still off may be a late detail, as a function's concurrency is.
		g = g.Inspected(ctx, r.From, g.NodesThat((*graph.Node).Parked), graph.ForReview)
	}
	hasOrphans := slices.ContainsFunc(candidates(g, s), (*graph.Node).MayBeOrphan)
	if hasOrphans {
		g = r.Vetted(ctx, g)
	}
	pool := candidates(g, s)
	var wanted []*graph.Node
	if r.AllMetrics || s.Suspects || s.FiltersByActivity() {
		wanted = slices.Clone(pool)
	}
	if due {
		wanted = append(wanted, g.NodesThat((*graph.Node).Parked)...) // a parked resource outside the selection may need one inside it
	}
	// An orphan with traffic is no orphan, and neither are the resources that it needs. So measure all orphans, selected or not.
	if hasOrphans {
		wanted = append(wanted, g.Orphans()...)
	}
	slices.SortFunc(wanted, graph.ByIndex)
	return r.Measured(ctx, g, slices.Compact(wanted))
}

// suspectsInspected is the most suspects whose late details are read to see if they are orphans.
// With more, all stay suspects, which is safe.
const suspectsInspected = 500

// awaitingDetails returns the orphans and suspects that a late detail could reclassify, such as whom a snapshot is shared with.
func awaitingDetails(nodes []*graph.Node) []*graph.Node {
	var orphans, suspects []*graph.Node
	for _, n := range nodes {
		switch {
		case n.MayBeOrphan():
			orphans = append(orphans, n)
		case n.AwaitsDetails():
			suspects = append(suspects, n)
		}
	}
	if len(suspects) > suspectsInspected {
		return orphans
	}
	return append(orphans, suspects...)
}

// candidates returns every resource that a selection could show, whatever the metrics turn out to be.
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
		return nil // the caller's own Select reports the error
	}
	return graph.Subtree(selected.All()...)
}
