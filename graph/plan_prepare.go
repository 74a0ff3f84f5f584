package graph

import (
	"context"
	"maps"
	"slices"
)

// Plan works out a request. Keys that are not in the graph are ignored.
func (g *Graph) Plan(req Request) (*Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return nil, err
	}
	p.holdBack()
	p.order()
	p.warn()
	p.plan.Accepted = append(p.plan.Accepted, Keys(slices.SortedFunc(maps.Keys(p.accepted), byIndex))...)
	return p.plan, nil
}

// Inspector fetches the details that a scan leaves until a review needs them.
type Inspector interface {
	Inspect(ctx context.Context, late []*Resource) []*Resource
}

// Prepare plans a request after fetching the late details of what it touches,
// and returns the graph that has them.
func (g *Graph) Prepare(ctx context.Context, in Inspector, req Request) (*Graph, *Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return g, nil, err
	}
	inspected := g.Inspected(ctx, in, p.members)
	var cleared []*Node
	if req.Unused {
		req.Chosen, cleared = g.stillUnused(inspected, req.Chosen, cleared)
		req.Likely, cleared = g.stillUnused(inspected, req.Likely, cleared)
	}
	plan, err := inspected.Plan(req)
	if err == nil && len(cleared) > 0 {
		plan.Warnings = append(plan.Warnings, "Left out, because a closer look found a sign of use: "+titles(cleared)+".")
	}
	return inspected, plan, err
}

// stillUnused drops the keys of what looked unused only until its details were read, and adds those to cleared.
func (g *Graph) stillUnused(inspected *Graph, keys []Key, cleared []*Node) ([]Key, []*Node) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key Key) bool {
		was, now := g.Node(key), inspected.Node(key)
		// What has become unknown stays chosen, so that the plan says what could not be read.
		if was == nil || now == nil || now.State == Unknown || now.Orphan != "" {
			return false
		}
		lapsed := was.Orphan != "" || was.Suspect != "" && now.Suspect == ""
		if lapsed {
			cleared = append(cleared, now)
		}
		return lapsed
	})
	return keys, cleared
}

// Inspected returns the graph with the late details of some nodes and their wholes.
func (g *Graph) Inspected(ctx context.Context, in Inspector, nodes []*Node) *Graph {
	var late []*Resource
	seen := map[*Node]bool{}
	for _, n := range nodes {
		for ; n != nil && !seen[n]; n = n.Whole() {
			seen[n] = true
			if n.Late {
				late = append(late, n.Resource)
			}
		}
	}
	if len(late) == 0 || in == nil {
		return g
	}
	return g.Update(in.Inspect(ctx, late), nil)
}
