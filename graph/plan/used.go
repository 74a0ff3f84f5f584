package plan

import (
	"cmp"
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
		if why := unseenClients(n); why != "" && !p.retags() {
			p.plan.Consented = append(p.plan.Consented, Hold{Item: n.Item(), Reason: why, Consent: graph.Likely})
		}
	}
	if !p.retags() {
		p.close()
	}
	p.listUsedButStaying(sole)
}

func (p *planner) listUsedButStaying(sole *graph.SoleUse) {
	p.plan.Shared, p.plan.Suggested = nil, []Hold{}
	listed := map[*graph.Node]bool{}
	for _, n := range p.members {
		if !p.goes[n.Index] || p.role[n.Index] < reached {
			continue
		}
		for _, e := range n.Needs() {
			// Nobody expects a network to go with what runs in it, so it is not listed.
			other := e.Target()
			if !p.Stays(other) || !other.Info.Supports && !other.Serves() || listed[other] {
				continue
			}
			listed[other] = true
			hold := Hold{Item: other.Item(), Reason: sole.WhyStays(other)}
			if hold.Reason == unseenClients(other) {
				hold.Consent = graph.Likely
				p.plan.Suggested = append(p.plan.Suggested, hold)
			} else {
				p.plan.Shared = append(p.plan.Shared, hold)
			}
			p.addGaps(other)
		}
	}
}

// unseenClients says why a database or the like is only likely to have no other user, or returns "".
// A client needs only its host name and a password, which leave no trace in a scan.
func unseenClients(n *graph.Node) string {
	attached := slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return e.Attaches })
	switch {
	case n.Data == "" || n.Info.NamedInText || n.Info.WriteOnly || attached || n.Activity == nil || !n.Info.Measured:
		return ""
	case n.Active():
		return "no other user is seen, but it has had traffic, and AWS does not show whose"
	case n.Activity.Unread:
		return "no other user is seen, but its traffic could not be read"
	}
	return ""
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
// It returns nil until the review has vetted the plan, so that everything that could be added is vetted. A tag breaks no
// user, so a change of tags has no such doubts.
func (p *planner) doubtOfSoleUse() func(*graph.Node) string {
	if p.beforeReads || p.retags() {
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
		if p.allows(graph.Likely, n) {
			return n.UnseenUse()
		}
		return cmp.Or(n.UnseenUse(), unseenClients(n))
	}
}

// onlyUsedBy says why --with-used added a resource.
func (p *planner) onlyUsedBy(n *graph.Node) string {
	return "used only by " + graph.Titles(p.usedBy[n])
}
