package run

import (
	"context"
	"fmt"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// checkSpared returns a DriftError unless all that a plan spares as the newest is still there. Without it, the plan could delete
// the last backups.
func checkSpared(ctx context.Context, cloud graph.Cloud, p *plan.Plan) error {
	if len(p.Spared) == 0 {
		return nil
	}
	items := make([]graph.Item, len(p.Spared))
	for i, h := range p.Spared {
		items[i] = h.Item
	}
	inv, err := cloud.Recount(ctx, items)
	if err != nil {
		return fmt.Errorf("checking what the plan spares: %w", err)
	}
	now, drift := graph.Build(inv, graph.Settings{}), &DriftError{}
	for _, item := range items {
		if n := now.Node(item.Key); n == nil || n.Going {
			drift.Changes = append(drift.Changes, text.Clean(item.Title+": it was spared as one of the newest, and is no longer found"))
		}
	}
	if len(drift.Changes) > 0 {
		return drift
	}
	return nil
}
