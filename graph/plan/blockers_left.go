package plan

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/text"
)

// listUncleared records what will still stop the tool once the plan has run.
func (p *planner) listUncleared() {
	listed := map[*graph.Node]bool{}
	for _, n := range p.way.contents() {
		if !p.way.theirs[n] || listed[n] || n.SelfOrWhole((*graph.Node).Retained) != nil && !slices.Contains(p.way.subjects, n) {
			continue
		}
		listed[n] = true
		if n.Generic() {
			p.warnf("No kind covers %s, so AWS may refuse its delete for something that unsnarl does not see.", n.Title())
		}
		if reasons := p.leftInTheWayOf(n); len(reasons) > 0 {
			p.plan.Uncleared = append(p.plan.Uncleared, Hold{Item: n.Item(), Reason: strings.Join(reasons, "; ")})
		}
	}
}

func (p *planner) leftInTheWayOf(n *graph.Node) []string {
	if n.Kept != "" && n.Whole() == nil && !n.Default {
		return []string{"nothing is cleared for it, since " + n.Kept}
	}
	reasons := p.blockersLeft(n)
	if why := p.unreadAbout(n); why != "" && !p.allows(graph.Gaps, n) {
		reasons = append(reasons, "what holds it is unknown: "+text.Clean(why))
	}
	if n.Going {
		return reasons
	}
	switch {
	case n.Protection != "":
		reasons = append(reasons, "it has deletion protection ("+text.Clean(n.Protection)+"); turn that off through its own tool")
	case p.way.advice[n] != "":
		reasons = append(reasons, p.way.advice[n])
	case n.Data != "" && !n.MayBeEmpty && refusesUnlessEmpty(n.Kind):
		reasons = append(reasons, "it is not empty ("+text.Clean(n.Data)+"), so its delete fails unless its tool empties it first")
	}
	if holders := slices.Concat(n.NamedHolders(), n.FailedOn); len(holders) > 0 && !n.Stray() {
		reasons = append(reasons, graph.SayHolders(holders))
	}
	return reasons
}

// unreadAbout says what was not read that could hold a resource, or returns "".
func (p *planner) unreadAbout(n *graph.Node) string {
	if len(n.Gaps) > 0 {
		return n.Gaps[0].String()
	}
	outsider := func(other *graph.Node) bool { return p.Stays(other) && !p.way.theirs[other] }
	return cmp.Or(n.Unread, strings.Join(n.UnreadUsers(outsider), "; "))
}

func refusesUnlessEmpty(kind string) bool {
	return slices.ContainsFunc(clue.RefusalsShownFor(kind), func(r clue.Refusal) bool { return r.Shows == clue.AsData })
}

// blockersLeft describes the blockers that the plan does not take, and that the tool will not delete first either.
func (p *planner) blockersLeft(n *graph.Node) []string {
	w := p.way
	inPlan := func(by *graph.Node) bool { return p.role[by.Index] != outside }
	var reasons []string
	for _, e := range graph.OnePerActor(slices.DeleteFunc(slices.Clone(n.In), func(e *graph.Edge) bool { return !e.Blocking() })) {
		switch by := e.Actor(); {
		case e.A.Going || inPlan(by) || slices.ContainsFunc(e.Removers(), inPlan) || w.removesItself(e):
		case !w.theirs[by] && !w.theirs[e.A]:
			reasons = append(reasons, p.whyLeft(e))
		case w.failed[n] && !w.failed[by] && !by.Info.Attachment && !by.Inside(n) && p.req.Log != nil:
			p.warnf("%s, and its tool has yet to delete it. If the next run fails again, have the tool delete that first.", e.Sentence())
		}
	}
	return reasons
}

// whyLeft names a blocker that the plan does not take, and says what to do about it.
func (p *planner) whyLeft(e *graph.Edge) string {
	switch by := e.Actor(); {
	case p.way.theirs[by] || p.way.doubtful[by]:
		return e.Sentence() + ", and is its tool's to delete; let the tool get as far as it can, and then run this again"
	case by.WholeNotFound:
		return e.Sentence() + " (" + by.Outside()[0].Reason + ")"
	case by.Account != e.B.Account:
		return e.Sentence() + ", and must be removed in account " + text.Clean(by.Account)
	case by.Stray():
		return e.Sentence() + ": " + graph.SayHolders(by.Holders)
	case by.Kept != "":
		return e.Sentence() + ", and " + by.Kept
	case by.Generic():
		return e.Sentence() + "; delete it with --type " + text.Clean(by.Type) + " --allow generic, by its id, " + text.Clean(by.ID)
	default:
		return e.Sentence() + "; change that, or delete it by its id, " + text.Clean(by.ID)
	}
}
