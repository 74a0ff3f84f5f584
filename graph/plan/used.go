package plan

import (
	"slices"

	"unsnarl/graph"
)

// addUsed adds, for --with-used, the resources that only the plan's own use. It lists in Plan.Shared the others that they use.
func (p *planner) addUsed() {
	if !p.req.WithUsed {
		return
	}
	users := slices.DeleteFunc(slices.Clone(p.members), func(n *graph.Node) bool { return !p.goes[n.Index] })
	sole := p.FindSoleUse(graph.UseRules{Chosen: users, Sweep: p.req.Sweep, Doubt: p.doubtOfSoleUse()})
	for _, n := range sole.OnlyUsed() {
		p.usedBy[n] = sole.Users(n)
		p.add(n, used)
	}
	p.close()
	p.plan.Shared = nil
	listed := map[*graph.Node]bool{}
	for _, n := range p.members {
		if !p.goes[n.Index] || p.role[n.Index] < reached {
			continue
		}
		for _, e := range n.Needs() {
			// Nobody expects a network to go with what runs in it, so it is not listed.
			if other := e.Target(); p.Stays(other) && (other.Info.Supports || other.Serves()) && !listed[other] {
				listed[other] = true
				p.plan.Shared = append(p.plan.Shared, Hold{Item: other.Item(), Reason: sole.WhyStays(other)})
				p.addGaps(other)
			}
		}
	}
}

// addGaps records the failed listings that hide whether a resource has other users. With them the selection is incomplete.
func (p *planner) addGaps(n *graph.Node) {
	for _, gap := range n.GapsWithin() {
		if !slices.Contains(p.plan.Gaps, *gap) {
			p.plan.Gaps = append(p.plan.Gaps, *gap)
		}
	}
}

// doubtOfSoleUse returns a test of whether a resource may have a user that no link shows.
// It returns nil until the review has vetted the plan, so that everything that could be added is vetted.
func (p *planner) doubtOfSoleUse() func(*graph.Node) string {
	if p.beforeReads {
		return nil
	}
	allIdle := !slices.ContainsFunc(p.members, func(n *graph.Node) bool { return p.role[n.Index] == chosen && !n.Quiet() })
	return func(n *graph.Node) string {
		switch forbidden := p.req.Answers.Forbids(n, p.parks()); {
		case forbidden != "":
			return forbidden
		case p.Settings.MustVet && (n.Vetted == nil || !n.Vetted.Review):
			return "its other users were not looked for"
		case allIdle && n.Active():
			return "it has had traffic, and what was chosen has not"
		}
		return n.UnseenUse()
	}
}

// onlyUsedBy says why --with-used added a resource.
func (p *planner) onlyUsedBy(n *graph.Node) string {
	return "used only by " + graph.Titles(p.usedBy[n])
}
