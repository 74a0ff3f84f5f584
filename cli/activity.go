package cli

import (
	"context"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

// meter is nil for a snapshot, and under --activity=false.
func (q *query) meter(b backend) graph.Meter {
	meter, _ := b.(graph.Meter)
	if q.activity != nil && !*q.activity {
		return nil
	}
	return meter
}

// measure returns the graph with the activity of some nodes.
func (a *app) measure(ctx context.Context, b backend, q *query, g *graph.Graph, nodes []*graph.Node) *graph.Graph {
	meter := q.meter(b)
	if meter == nil {
		return g
	}
	metrics := meter.Metrics(graph.Unmeasured(nodes))
	if metrics > report.ManyMetrics {
		a.sayf("Reading %s. --activity=false reads none.", report.MetricsCost(metrics))
	}
	return g.Measured(ctx, meter, nodes)
}

// judge reads the metrics that a selection's answer depends on, and no others, since AWS bills each.
func (a *app) judge(ctx context.Context, b backend, q *query, g *graph.Graph) *graph.Graph {
	if q.Orphans || q.Suspects || strings.Contains(strings.ToLower(q.Where), "orphan") {
		g = g.Inspected(ctx, b, undecided(q.pool(g)))
	}
	if q.Due {
		// A switch may be a late detail, as a function's concurrency is.
		g = g.Inspected(ctx, b, parked(g.Nodes))
	}
	pool := q.pool(g)
	var wanted []*graph.Node
	switch {
	case q.asksActivity():
		wanted = slices.Clone(pool)
	case q.Due:
		wanted = parked(g.Nodes) // those outside the selection may need what is in it
	}
	// Traffic cancels an orphan, and with it those that were orphans only because it was.
	if slices.ContainsFunc(pool, func(n *graph.Node) bool { return n.Orphan != "" }) {
		wanted = append(wanted, g.Orphans()...)
	}
	return a.measure(ctx, b, q, g, wanted)
}

func parked(nodes []*graph.Node) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return !n.Parked() })
}

// suspectsVetted bounds the calls made to learn whether suspects are orphans. Past it they stay suspects, which is safe.
const suspectsVetted = 500

// undecided returns the nodes whose verdict a late detail could change, such as whom a snapshot is shared with.
func undecided(nodes []*graph.Node) []*graph.Node {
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

// asksActivity reports whether the operator wants the activity of all that is selected.
func (q *query) asksActivity() bool {
	return q.activity != nil && *q.activity || q.Suspects || q.filtersByActivity()
}

func (q *query) filtersByActivity() bool { return graph.Selection{Where: q.Where}.NeedsActivity() }

// pool returns all that the selection could show, whatever the metrics say.
func (q *query) pool(g *graph.Graph) []*graph.Node {
	s := q.Selection
	s.Orphans, s.Suspects, s.Due = false, false, false
	if q.filtersByActivity() {
		s.Where = ""
	}
	if s.Empty() {
		return g.Nodes
	}
	selected, err := g.Select(s)
	if err != nil {
		return nil // the selection itself reports it
	}
	return graph.Subtree(selected.All()...)
}
