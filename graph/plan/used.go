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
	p.chosenBusy = slices.ContainsFunc(users, func(n *graph.Node) bool { return p.role[n.Index] == chosen && isBusy(n) })
	sole := p.FindSoleUse(graph.UseRules{Chosen: users, Sweep: p.req.Sweep, Doubt: p.doubtOfSoleUse()})
	for _, n := range sole.OnlyUsed() {
		p.usedBy[n] = sole.Users(n)
		p.add(n, used)
		if why := p.unseenClients(n); why != "" {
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
			if hold.Reason == p.unseenClients(other) {
				hold.Consent = graph.Likely
				p.plan.Suggested = append(p.plan.Suggested, hold)
			} else {
				p.plan.Shared = append(p.plan.Shared, hold)
			}
			p.addGaps(other)
		}
	}
}

// unseenClients says why data is only likely to have no other user, or returns "". A client of a database needs only its host name
// and a password, which leave no trace in a scan. The traffic of a table or a bucket is explained if what was chosen is busy too.
func (p *planner) unseenClients(n *graph.Node) string {
	attached := slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return e.Attaches })
	explained := p.chosenBusy && (n.Info.NamedInText || n.Info.WriteOnly)
	switch {
	case n.Data == "" || n.Activity == nil || !n.Info.Measured || attached || explained || p.retags():
		return ""
	case n.Active():
		return "no other user is seen, but it has had traffic, and AWS does not show whose"
	case n.Activity.Unread:
		return "no other user is seen, but its traffic could not be read"
	}
	return ""
}

// isBusy reports whether a resource has had traffic, or runs and has no metrics to show any.
func isBusy(n *graph.Node) bool { return n.Active() || n.Running && !n.Info.Measured }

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
		case p.newest != nil && p.newest[n.Index]:
			return "it is spared: " + n.WhySpared()
		case allIdle && n.Active():
			return "it has had traffic, and what was chosen has not"
		}
		why := n.UnseenUse()
		if !p.parks() {
			why = cmp.Or(why, p.pinned(n, func(*graph.Node) bool { return false })) // if its user stays, it stays in any case
		}
		if !p.allows(graph.Likely, n) {
			why = cmp.Or(why, p.unseenClients(n))
		}
		return why
	}
}

// onlyUsedBy says why --with-used added a resource.
func (p *planner) onlyUsedBy(n *graph.Node) string {
	return "used only by " + graph.Titles(p.usedBy[n])
}
